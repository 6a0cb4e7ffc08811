#include "pipeline/accumulator.h"

#include <algorithm>
#include <utility>

#include "core/stopwatch.h"
#include "frame/frame_sum.h"
#include "transport/revision.h"

namespace delray {
namespace {

constexpr int kBandPixels = 1 << 20;

std::vector<Window> bands_of(const Window& window, const Window& picture) {
  // The tracer refuses a crop that leaves the picture.
  if (int64_t(window.width) * window.height <= kLargePixels ||
      intersection(window, picture) != window) {
    return {window};
  }
  const int rows = kBandPixels / window.width;
  std::vector<Window> bands;
  for (int y = 0; y < window.height; y += rows) {
    bands.push_back({window.x, window.y + y, window.width, std::min(rows, window.height - y)});
  }
  return bands;
}

void paste(Frame& whole, Frame band) {
  const auto paste_layer = [&](Image& to, Image& from) {
    if (from.empty() || band.window == whole.window) return std::swap(to, from);
    if (to.empty()) to = Image(whole.window.width, whole.window.height, from.channels());
    for (int c = 0; c < from.channels(); ++c) {
      std::copy_n(from.row(c, 0), from.stride() * from.height(),
                  to.row(c, band.window.y - whole.window.y));
    }
  };
  for (const Layer& layer : kLayerTable) paste_layer(whole.*layer.image, band.*layer.image);
  for (auto& [name, image] : band.extra_layers) paste_layer(whole.extra_layers[name], image);
  whole.rays += band.rays;
  whole.bad_samples += band.bad_samples;
}

}  // namespace

Frame blank_frame(const Shot& shot, const Sampling& sampling) {
  Frame frame;
  frame.full_width = shot.camera.width;
  frame.full_height = shot.camera.height;
  frame.window =
      sampling.crop == Window{} ? Window{0, 0, frame.full_width, frame.full_height} : sampling.crop;
  frame.seed = sampling.seed;
  frame.tone_map = shot.defaults.tone_map;
  frame.scene_hash = shot.hash;
  frame.integrator = integrator_with(sampling.gradients);
  frame.sequence = sampling.sequence;
  return frame;
}

void record_rules(FrameHeader& frame, const View& view) {
  frame.rules = DELRAY_DISPATCH(is_revised)(view) ? kLatestRules : kFirstRules;
}

Accumulator::Accumulator(const View& view, Sampling sampling)
    : view_(view),
      sampling_(std::move(sampling)),
      blank_(blank_frame(view.shot, sampling_)),
      bands_(bands_of(blank_.window, {0, 0, blank_.full_width, blank_.full_height})) {
  record_rules(blank_, view);
  open(0);
  pass_size_ = tracers_.front()->pass_size();
}

void Accumulator::open(int batch) {
  batch_ = batch;
  TraceSettings settings = static_cast<const TraceSettings&>(sampling_);
  settings.seed = batch_seed(sampling_.seed, sampling_.sequence, batch);
  for (const Window& band : bands_) {
    settings.crop = band;
    tracers_.push_back(std::make_unique<Tracer>(view_, settings));
  }
}

void Accumulator::trace(SampleRange range) {
  samples_ = joined(samples_, {range});
  while (range.begin < range.end) {
    const Stopwatch watch;
    const BatchRun run =
        sampling_.sequence == Sequence::plain ? BatchRun{0, range} : first_run(range);
    if (run.batch != batch_) settle();
    if (tracers_.empty()) open(run.batch);
    for (const std::unique_ptr<Tracer>& tracer : tracers_) tracer->trace(run.own);
    const int64_t end = range.begin + run.own.end - run.own.begin;
    open_samples_ = joined(open_samples_, {{range.begin, end}});
    range.begin = end;
    open_seconds_ += watch.seconds();
  }
}

void Accumulator::add(Frame frame) {
  samples_ = joined(samples_, frame.samples);
  add_frame(settled_, std::move(frame));
}

int64_t Accumulator::bad_samples() const {
  int64_t count = settled_.bad_samples;
  for (const std::unique_ptr<Tracer>& tracer : tracers_) count += tracer->bad_samples();
  return count;
}

Frame Accumulator::develop(bool release) {
  Frame frame = blank_;
  for (std::unique_ptr<Tracer>& tracer : tracers_) {
    paste(frame, tracer->frame());
    if (release) tracer.reset();
  }
  frame.samples = open_samples_;
  frame.seconds.render = open_seconds_;
  if (sampling_.sequence != Sequence::plain) copy_to_batch(frame, batch_);
  return frame;
}

void Accumulator::settle() {
  if (!open_samples_.empty()) add_frame(settled_, develop(true));
  tracers_.clear();
  open_samples_.clear();
  open_seconds_ = 0;
}

void Accumulator::inspect(const std::function<void(Frame&)>& use) {
  if (bands_.size() > 1) settle();
  if (open_samples_.empty()) return use(settled_);
  Frame frame = settled_;
  add_frame(frame, develop(false));
  use(frame);
}

Frame Accumulator::take() {
  settle();
  samples_.clear();
  return std::exchange(settled_, {});
}

}  // namespace delray
