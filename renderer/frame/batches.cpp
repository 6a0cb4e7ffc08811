#include "frame/batches.h"

#include <algorithm>
#include <bit>

#include "core/threads.h"

namespace delray {
namespace {

// Every batch has `before` samples when the round starts, and gets `length` more in it.
struct Round {
  int64_t before = 0, length = 1;
};

// A batch grows through 1, 2, 4, 8, 12, 16, 24, 32... samples. Frames are added up once a run, in
// floats, so the number of runs must grow only with the logarithm of the number of samples.
Round round_of(int64_t sample) {
  Round round;
  while (sample / kBatches >= round.before + round.length) {
    round.before += round.length;
    round.length = std::max(std::min<int64_t>(round.before, 4),
                            int64_t(std::bit_floor(uint64_t(round.before)) / 2));
  }
  return round;
}

int64_t samples_before(int64_t sample, int batch) {
  const auto [before, length] = round_of(sample);
  return before + std::clamp<int64_t>(sample - kBatches * before - batch * length, 0, length);
}

}  // namespace

BatchRun first_run(SampleRange range) {
  const auto [before, length] = round_of(range.begin);
  const int64_t place = range.begin - kBatches * before;
  const int64_t begin = before + place % length;
  return {int(place / length), {begin, std::min(before + length, begin + range.end - range.begin)}};
}

uint64_t batch_seed(uint64_t seed, Sequence sequence, int batch) {
  return sequence == Sequence::plain ? seed
                                     : seed | uint64_t(sequence) << 56U | uint64_t(batch) << 48U;
}

int64_t batch_spp(const std::vector<SampleRange>& samples, int batch) {
  int64_t count = 0;
  for (const SampleRange& range : samples) {
    count += samples_before(range.end, batch) - samples_before(range.begin, batch);
  }
  return count;
}

int64_t half_spp(const std::vector<SampleRange>& samples, int half) {
  int64_t count = 0;
  for (int batch = 0; batch < kBatches; ++batch) {
    if (half_of(batch) == half) count += batch_spp(samples, batch);
  }
  return count;
}

bool has_both_halves(const FrameHeader& frame) {
  return frame.sequence != Sequence::plain && half_spp(frame.samples, 0) > 0 &&
         half_spp(frame.samples, 1) > 0;
}

void copy_to_batch(Frame& frame, int batch) {
  LayerSet &own = frame.batches.at(batch), &half = frame.halves.at(half_of(batch));
  if (frame.dx.empty()) {
    own.primal = frame.primal;
    for (int c = 0; c < 3; ++c) {
      parallel_for(frame.window.height, [&](int y) {
        float* row = own.primal.row(c, y);
        std::transform(row, row + frame.window.width, frame.emission.row(c, y), row, std::plus());
      });
    }
    return;
  }
  for (const Layer& layer : kLayerTable) {
    if (layer.is_in_batches()) own.*layer.image = frame.*layer.image;
    if (layer.is_in_halves()) half.*layer.image = frame.*layer.image;
  }
}

int batch_channels(bool gradients) {
  if (!gradients) return kBatches * layer_of(&Frame::primal).channels();
  int channels = 0;
  for (const Layer& layer : kLayerTable) {
    if (layer.is_in_batches()) channels += kBatches * layer.channels();
    if (layer.is_in_halves()) channels += 2 * layer.channels();
  }
  return channels;
}

}  // namespace delray
