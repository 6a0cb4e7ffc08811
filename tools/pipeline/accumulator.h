#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "frame/batches.h"
#include "transport/tracer.h"

namespace delray {

// Above this size, memory counts for more than a result that checkpoints leave the same to the bit.
inline constexpr int64_t kLargePixels = 1 << 22;

struct Sampling : TraceSettings {
  Sequence sequence = Sequence::plain;
};

// Says what is sampled, and has no samples or layers.
Frame blank_frame(const Shot& shot, const Sampling& sampling);
// Sets frame.rules, which takes a few thousand paths.
void record_rules(FrameHeader& frame, const View& view);

// A frame that grows, by tracing or from frames that were traced elsewhere. Unlike a Tracer it can
// deal the samples to batches, which the method `unbiased` needs.
class Accumulator {
 public:
  Accumulator(const View& view, Sampling sampling);

  // Neither may repeat a sample.
  void trace(SampleRange range);
  void add(Frame frame);

  // See Tracer.
  int64_t pass_size() const { return pass_size_; }
  int64_t bad_samples() const;
  const std::vector<SampleRange>& samples() const { return samples_; }

  // Lends the frame so far, which must have samples. `use` must leave the raw layers as they are.
  void inspect(const std::function<void(Frame&)>& use);
  // Gives the frame up, and frees all else.
  Frame take();

 private:
  void open(int batch);
  Frame develop(bool release);
  void settle();

  const View& view_;
  Sampling sampling_;
  Frame blank_;
  std::vector<SampleRange> samples_;
  int64_t pass_size_ = 1;

  // Samples stay in the tracers' double sums for as long as they can, and then move to `settled_`.
  // A large picture has a tracer for each band of rows, so that they can be freed one at a time.
  std::vector<Window> bands_;
  std::vector<std::unique_ptr<Tracer>> tracers_;
  int batch_ = 0;
  std::vector<SampleRange> open_samples_;
  double open_seconds_ = 0;
  Frame settled_;
};

}  // namespace delray
