#include "pipeline/batches.h"

#include <algorithm>
#include <bit>

#include "core/threads.h"
#include "pipeline/layers.h"

namespace delray {
namespace {

constexpr std::array<const char*, 3> kSequenceNames = {"plain", "batches", "reference"};

// Every batch has `before` samples when the round starts, and gets `length` more in it.
struct Round {
  int64_t before = 0, length = 1;
};

// A batch grows through 1, 2, 4, 8, 12, 16, 24, 32... samples. Frames are added up once a run, in
// floats, so the number of runs must grow only with the logarithm of the number of samples.
Round round_of(int64_t sample) {
  Round round;
  while (sample >= kBatches * (round.before + round.length)) {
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

Sequence sequence_of(const Frame& frame) {
  const auto* found = std::ranges::find(kSequenceNames, setting(frame, "sequence"));
  return found == kSequenceNames.end() ? Sequence::plain : Sequence(found - kSequenceNames.begin());
}

void set_sequence(Frame& frame, Sequence sequence) {
  frame.settings["sequence"] = kSequenceNames.at(size_t(sequence));
}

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

int64_t Part::spp(const std::vector<SampleRange>& samples) const {
  int64_t count = 0;
  for (const SampleRange& range : samples) {
    for (const int batch : batches) {
      count += samples_before(range.end, batch) - samples_before(range.begin, batch);
    }
  }
  return count;
}

const Image& Part::layer_in(const Frame& frame, Image Frame::* layer) const {
  const std::string name = prefix + std::ranges::find(kRawLayers, layer, &RawLayer::image)->name;
  const auto found = frame.extra_layers.find(name);
  if (found == frame.extra_layers.end() || found->second.channels() != 3) {
    throw Error("the layer {} is missing or damaged", name);
  }
  return found->second;
}

Frame Part::take(Frame& frame) const {
  Frame layers;
  for (const RawLayer& layer : kRawLayers) {
    auto node = frame.extra_layers.extract(prefix + layer.name);
    if (node) layers.*layer.image = std::move(node.mapped());
  }
  return layers;
}

void Part::put(Frame& frame, Frame layers) const {
  for (const RawLayer& layer : kRawLayers) {
    Image& image = layers.*layer.image;
    if (!image.empty()) frame.extra_layers[prefix + layer.name] = std::move(image);
  }
}

const std::vector<Part>& parts() {
  static const std::vector<Part> all = [] {
    std::vector<Part> made = {{"half1_", {}}, {"half2_", {}}};
    for (int batch = 0; batch < kBatches; ++batch) {
      made[batch % 2].batches.push_back(batch);
      made.push_back({fmt::format("batch{}_", batch + 1), {batch}});
    }
    return made;
  }();
  return all;
}

const Part& half_of(int batch) { return parts()[batch % 2]; }
const Part& batch_part(int batch) { return parts()[2 + batch]; }

bool is_part_layer(const std::string& name) {
  return std::ranges::any_of(parts(),
                             [&](const Part& part) { return name.starts_with(part.prefix); });
}

void fill_parts(Frame& frame, int batch) {
  Frame own, half;
  if (frame.dx.empty()) {
    // Without a solve, a batch needs only its final image.
    own.primal = frame.primal;
    for (int c = 0; c < 3; ++c) {
      parallel_for(frame.window.height, [&](int y) {
        float* row = own.primal.row(c, y);
        std::transform(row, row + frame.window.width, frame.emission.row(c, y), row, std::plus());
      });
    }
  } else {
    for (const auto layer : kBatchLayers) own.*layer = frame.*layer;
    for (const auto layer : {&Frame::primal, &Frame::mixed_primal, &Frame::dx, &Frame::dy,
                             &Frame::primal_variance, &Frame::dx_variance, &Frame::dy_variance}) {
      half.*layer = frame.*layer;
    }
  }
  batch_part(batch).put(frame, std::move(own));
  half_of(batch).put(frame, std::move(half));
}

bool has_both_halves(const Frame& frame) {
  return sequence_of(frame) != Sequence::plain && half_of(0).spp(frame.samples) > 0 &&
         half_of(1).spp(frame.samples) > 0;
}

}  // namespace delray
