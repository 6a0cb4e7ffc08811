#include "pipeline/error_bars.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "blur/blur.h"
#include "core/threads.h"
#include "pipeline/batches.h"
#include "reconstruct/unbiased.h"

namespace delray {
namespace {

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

// The colour less visible emission, in a form that one firefly can't throw off: each pixel's
// brightest batch is left out, and the light that this takes away is spread over the pixels round
// it, any of which the firefly might as well have hit. The batches are taken before the solve,
// which would smear a firefly over its neighbours.
Image calmed(const Frame& frame) {
  const auto layer = frame.dx.empty() ? &Frame::primal : &Frame::mixed_primal;
  std::vector<std::pair<const Image*, float>> batches;
  for (int batch = 0; batch < kBatches; ++batch) {
    const Part& part = batch_part(batch);
    const auto share = float(double(part.spp(frame.samples)) / double(frame.spp()));
    if (share > 0) batches.emplace_back(&part.layer_in(frame, layer), share);
  }
  Image calm = frame.*layer, excess(calm.width(), calm.height(), 3);
  for_each_row(calm, [&](int c, int y) {
    for (int x = 0; x < calm.width(); ++x) {
      // The batches of a path-traced frame include the emission.
      if (frame.emission.at(c, x, y) > 0) continue;
      const auto [brightest, share] =
          std::ranges::max(batches, {}, [&](const auto& own) { return own.first->at(c, x, y); });
      excess.at(c, x, y) = (brightest->at(c, x, y) - calm.at(c, x, y)) * share / (1 - share);
      calm.at(c, x, y) -= excess.at(c, x, y);
    }
  });
  blur_image(excess, parse_blur("gaussian:3:edges=mirror"), frame.window, frame.window);
  for_each_row(calm, [&](int c, int y) {
    for (int x = 0; x < calm.width(); ++x) calm.at(c, x, y) += excess.at(c, x, y);
  });
  return calm;
}

// Of one channel of one pixel.
struct Estimates {
  double value, standard_error;
  double calm;
  double emission, expected_emission;  // the second is 0 if it is not known
};

double relative_error(const Estimates& pixel) {
  const double margin = 3 * pixel.standard_error;
  double variance = pixel.standard_error * pixel.standard_error;
  const double shift = pixel.calm + pixel.emission - pixel.value;
  double missed = pixel.expected_emission - pixel.emission;
  // The spread of a few hits on a lamp, or of none, says little. Their error is known outright.
  const bool few_hits = pixel.emission == 0 ||
                        (pixel.emission > pixel.calm && pixel.standard_error > pixel.emission / 4);
  if (pixel.expected_emission > 0 && few_hits) {
    variance = missed * missed + (pixel.emission == 0 ? variance : 0);
  } else {
    missed = 0;
  }
  const double truth = pixel.value + std::clamp(shift, -margin, margin) + missed;
  return variance / (truth * truth + 0.01);
}

bool is_black(const Image& image) {
  for (int c = 0; c < image.channels(); ++c) {
    for (int y = 0; y < image.height(); ++y) {
      const float* row = image.row(c, y);
      if (std::any_of(row, row + image.width(), [](float value) { return value != 0; }))
        return false;
    }
  }
  return true;
}

}  // namespace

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

std::optional<double> estimated_relmse(const Frame& frame) {
  if (is_black(frame.color)) return {};
  const Image &error = frame.extra_layers.at(kStandardErrorLayer), calm = calmed(frame);
  const auto found = frame.extra_layers.find(kExpectedEmissionLayer);
  const auto expected_emission = [&](int c, int x, int y) {
    if (found == frame.extra_layers.end()) return 0.0f;
    // It is grey, and takes its colour from the hits, if there are any.
    const Image& hits = frame.emission;
    const float grey = (hits.at(0, x, y) + hits.at(1, x, y) + hits.at(2, x, y)) / 3;
    return found->second.at(0, x, y) * (grey > 0 ? hits.at(c, x, y) / grey : 1);
  };
  std::vector<double> sums(error.height());
  for_each_row(error, [&](int c, int y) {
    for (int x = 0; x < error.width(); ++x) {
      sums[y] += relative_error({frame.color.at(c, x, y), error.at(c, x, y), calm.at(c, x, y),
                                 frame.emission.at(c, x, y), expected_emission(c, x, y)});
    }
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / (3.0 * error.width() * error.height());
}

}  // namespace delray
