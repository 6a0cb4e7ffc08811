#include "pipeline/batches.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/threads.h"
#include "pipeline/layers.h"
#include "reconstruct/unbiased.h"

namespace delray {
namespace {

constexpr std::array<const char*, 3> kSequenceNames = {"plain", "batches", "reference"};
// What differs between the batches of one half, as the final image sees them.
constexpr std::array kBatchLayers = {&Frame::mixed_primal, &Frame::dx, &Frame::dy,
                                     &Frame::emission};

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

const Part& half_of(int batch) { return parts()[batch % 2]; }
const Part& batch_part(int batch) { return parts()[2 + batch]; }

Frame copy_of(const Part& part, Frame& frame) {
  Frame layers = part.take(frame);
  part.put(frame, layers);
  layers.samples = {{0, part.spp(frame.samples)}};
  return layers;
}

// The final image of one batch's samples, with the weights that the whole frame gives its half.
Image batch_image(Frame& frame, int batch, std::array<Frame, 2>& halves) {
  Frame own = copy_of(batch_part(batch), frame);
  if (frame.dx.empty()) {
    if (own.primal.channels() != 3) throw Error("the layers of batch {} are damaged", batch + 1);
    return std::move(own.primal);
  }
  Frame& data = halves[batch % 2];
  const auto exchange = [&] {
    for (const auto layer : kBatchLayers) std::swap(data.*layer, own.*layer);
  };
  exchange();
  Image image = solve_unbiased(data, halves[1 - batch % 2], {});
  exchange();
  return image;
}

template <class Body>
void for_each_row(const Image& shape, Body body) {
  parallel_blocks(shape.height(), 16, [&](int begin, int end) {
    for (int c = 0; c < shape.channels(); ++c) {
      for (int y = begin; y < end; ++y) body(c, y);
    }
  });
}

// A variance from eight batches is itself noisy, so that 1.96 standard errors would cover only 91%.
// Neighbours of like brightness therefore even theirs out. What one gives the other takes, so the
// sum over the image stays, and the edge of a light does not spill over.
Image pooled(const Image& variance, const Image& color) {
  const int width = color.width(), height = color.height();
  Image result(width, height, 3);
  for_each_row(result, [&](int c, int y) {
    for (int x = 0; x < width; ++x) {
      const float own = variance.at(c, x, y), value = std::abs(color.at(c, x, y));
      float gained = 0;
      for (int v = std::max(y - 1, 0); v <= std::min(y + 1, height - 1); ++v) {
        for (int u = std::max(x - 1, 0); u <= std::min(x + 1, width - 1); ++u) {
          const float other = std::abs(color.at(c, u, v));
          const float ratio = std::min(value, other) / std::max({value, other, 1e-30f});
          gained += ratio * ratio * ratio * ratio * (variance.at(c, u, v) - own);
        }
      }
      result.at(c, x, y) = own + gained / 9;
    }
  });
  return result;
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

bool is_part_layer(const std::string& name) {
  return std::ranges::any_of(parts(),
                             [&](const Part& part) { return name.starts_with(part.prefix); });
}

void fill_parts(Frame& frame, int batch) {
  Frame own, half;
  if (frame.dx.empty()) {
    // Without a solve, a batch needs only its final image.
    own.primal = frame.primal;
    for_each_row(own.primal, [&](int c, int y) {
      float* row = own.primal.row(c, y);
      std::transform(row, row + frame.window.width, frame.emission.row(c, y), row, std::plus());
    });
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

// With k batches of n_i samples, N in all: variance = sum n_i (x_i - x)^2 / ((k - 1) N).
void add_standard_error(Frame& frame) {
  std::array<Frame, 2> halves = {copy_of(half_of(0), frame), copy_of(half_of(1), frame)};
  const int width = frame.window.width;
  Image spread(width, frame.window.height, 3);
  int count = 0;
  for (int batch = 0; batch < kBatches; ++batch) {
    const auto share = float(double(batch_part(batch).spp(frame.samples)) / double(frame.spp()));
    if (share == 0) continue;
    ++count;
    const Image image = batch_image(frame, batch, halves);
    for_each_row(spread, [&](int c, int y) {
      const float *own = image.row(c, y), *mean = frame.color.row(c, y);
      float* sum = spread.row(c, y);
      for (int x = 0; x < width; ++x) sum[x] += share * (own[x] - mean[x]) * (own[x] - mean[x]);
    });
  }
  Image& error = frame.extra_layers[kStandardErrorLayer] =
      pooled(pooled(spread, frame.color), frame.color);
  for_each_row(error, [&](int c, int y) {
    for (int x = 0; x < width; ++x) {
      error.at(c, x, y) = std::sqrt(error.at(c, x, y) / float(count - 1));
    }
  });
}

double estimated_relmse(const Frame& frame) {
  const Image& error = frame.extra_layers.at(kStandardErrorLayer);
  std::vector<double> sums(error.height());
  for_each_row(error, [&](int c, int y) {
    for (int x = 0; x < error.width(); ++x) {
      const double deviation = error.at(c, x, y), value = frame.color.at(c, x, y);
      sums[y] += deviation * deviation / (value * value + 0.01);
    }
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / (3.0 * error.width() * error.height());
}

}  // namespace delray
