#include "pipeline/merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/allowance.h"
#include "frame/frame_sum.h"
#include "frame/header_text.h"
#include "image/image_file.h"
#include "pipeline/budget.h"
#include "pipeline/outputs.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// The header that the sum will have. Throws unless the frames add up.
FrameHeader add_headers(const std::vector<fs::path>& inputs, const Notify& notify) {
  std::vector<FrameHeader> headers;
  std::vector<SampleRange> samples;
  for (const fs::path& input : inputs) {
    FrameHeader header = read_raw_header(input);
    for (size_t i = 0; i < headers.size(); ++i) {
      require_compatible(headers[i], inputs[i].string(), header, input.string(),
                         "shares of one picture have one seed, and differ in --samples");
    }
    if (header.unfinished) {
      notify(fmt::format("{} is unfinished, at {} spp", input.string(), header.spp()));
    }
    samples = joined(samples, header.samples);
    headers.push_back(std::move(header));
  }
  FrameHeader sum = std::move(headers.front());
  sum.samples = std::move(samples);
  return sum;
}

void mention_gaps(const std::vector<SampleRange>& samples, const Notify& notify) {
  std::vector<std::string> gaps;
  for (const SampleRange& gap : missing_samples({0, samples.back().end}, samples)) {
    gaps.push_back(fmt::format("{}:{}", gap.begin, gap.end));
  }
  if (gaps.empty()) return;
  notify(fmt::format("no frame has the samples {}; is a share missing?", fmt::join(gaps, ", ")));
}

}  // namespace

RenderResult merge(const std::vector<fs::path>& inputs, RenderOptions options,
                   const RenderHooks& hooks) {
  if (inputs.empty()) throw UsageError("there are no frames to merge");
  if (!options.reconstruct.empty()) parse_reconstruction(options.reconstruct);
  Outputs outputs(options, hooks.notify);
  const FrameHeader header = add_headers(inputs, hooks.notify);
  mention_gaps(header.samples, hooks.notify);
  options.gradients = header.integrator != Integrator::path;
  const Sequence sequence = header.sequence;
  const Finishing finishing = plan_finishing(options, finishing_of(header, inputs.front().string()),
                                             sequence == Sequence::reference, hooks.notify);

  int channels =
      frame_channels({{options.gradients, 0, {}, {}}, sequence}, finishing.reconstruction);
  for (const fs::path& input : inputs) {
    outputs.guard().add_updated_input(input);
    channels = std::max(channels, count_channels(input));
  }
  for (const fs::path& mask : finishing.masks()) outputs.guard().add_input(mask);
  outputs.check(header);
  outputs.require_room(header.window, channels, false);
  const double frame_bytes = Image::bytes(header.window, channels);
  require_memory(
      frame_bytes + std::max(frame_bytes, finishing_bytes(header.window, finishing, sequence)),
      fmt::format("merging frames of {}x{}", header.window.width, header.window.height));

  RenderResult result{{}, 0, {}, outputs.files(), outputs.guard().inputs()};
  Frame& frame = result.frame;
  for (const fs::path& input : inputs) {
    if (hooks.should_stop()) throw Stopped("stopped, with nothing written");
    add_frame(frame, read_raw_frame(input));
  }
  finish_frame(frame, finishing, hooks.notify);
  frame.unfinished = false;
  frame.goal = {};
  frame.error_checks.clear();
  Attempts attempts;
  outputs.write(frame, Outputs::Samples::elsewhere, attempts);
  attempts.throw_failures();
  result.seconds = seconds_by_stage(frame);
  return result;
}

}  // namespace delray
