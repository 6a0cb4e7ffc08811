#include "pipeline/merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "pipeline/frame_sum.h"
#include "pipeline/layers.h"
#include "pipeline/plan.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

Frame add_files(const std::vector<fs::path>& inputs, const RenderHooks& hooks) {
  Frame sum;
  std::vector<Frame> headers;
  for (const fs::path& input : inputs) {
    if (hooks.should_stop()) throw Stopped("stopped, with nothing written");
    Frame frame = read_raw_frame(input);
    for (size_t i = 0; i < headers.size(); ++i) {
      require_compatible(headers[i], inputs[i].string(), frame, input.string());
    }
    headers.push_back(header_of(frame));
    if (frame.settings.contains(kUnfinishedSetting)) {
      hooks.notify(fmt::format("{} is unfinished, at {} spp", input.string(), frame.spp()));
    }
    add_frame(sum, std::move(frame));
  }
  return sum;
}

}  // namespace

RenderResult merge(const std::vector<fs::path>& inputs, RenderOptions options,
                   const RenderHooks& hooks) {
  if (inputs.empty()) throw UsageError("there are no frames to merge");
  if (!options.reconstruct.empty()) parse_reconstruction(options.reconstruct);
  const Outputs outputs(options.outputs, options.layers);
  if (!options.restart) outputs.protect_unfinished(inputs);
  for (const fs::path& output : options.outputs) {
    const auto is_output = [&](const fs::path& input) { return same_file(input, output); };
    if (options.layers == Layers::color && std::ranges::any_of(inputs, is_output)) {
      throw UsageError("{} is an input, and would lose its raw layers: choose another name",
                       output.string());
    }
  }

  RenderResult result{add_files(inputs, hooks), 0, {}, outputs.files()};
  Frame& frame = result.frame;
  if (frame.samples.size() > 1) {
    hooks.notify(fmt::format("no frame has the samples {}:{}; is a share missing?",
                             frame.samples[0].end, frame.samples[1].begin));
  }
  options.gradients = !frame.dx.empty();
  finish_frame(frame,
               plan_finishing(options, finishing_of(frame, inputs.front().string()),
                              sequence_of(frame) == Sequence::reference, hooks.notify),
               hooks.notify);
  frame.settings.erase(kUnfinishedSetting);
  record_goal(frame, {});
  // A checkpoint that was an input must not be cleared away.
  outputs.write(frame, std::ranges::any_of(inputs, [&](const fs::path& input) {
                  return same_file(input, outputs.frame_file());
                }));
  result.seconds = frame.seconds;
  return result;
}

}  // namespace delray
