#include "reconstruct/error_bars.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "blur/blur.h"
#include "core/threads.h"
#include "frame/batches.h"
#include "reconstruct/unbiased.h"

namespace delray {
namespace {

// The fraction of the frame's samples that it has.
float fraction_in(const Frame& frame, int batch) {
  return float(double(batch_spp(frame.samples, batch)) / double(frame.spp()));
}

// A batch's colour before any solve. That of a path-traced frame includes the emission.
const Image& batch_color(const Frame& frame, int batch) {
  const LayerSet& own = frame.batches[batch];
  const Image& color = frame.dx.empty() ? own.primal : own.mixed_primal;
  if (color.empty()) throw Error("the layers of batch {} are missing", batch + 1);
  return color;
}

// The final image of one batch's samples, with the weights that the whole frame gives its half.
Image batch_image(const Frame& frame, int batch) {
  if (frame.dx.empty()) return batch_color(frame, batch);
  LayerView data = view_of_half(frame, half_of(batch));
  for (const Layer& layer : kLayerTable) {
    if (layer.is_in_batches()) data.take(layer.image, frame.batches[batch]);
  }
  return solve_unbiased(data, view_of_half(frame, 1 - half_of(batch)), {});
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
  std::vector<std::pair<const Image*, float>> batches;
  for (int batch = 0; batch < kBatches; ++batch) {
    const float fraction = fraction_in(frame, batch);
    if (fraction > 0) batches.emplace_back(&batch_color(frame, batch), fraction);
  }
  Image calm = frame.dx.empty() ? frame.primal : frame.mixed_primal;
  Image excess(calm.width(), calm.height(), 3);
  for_each_row(calm, [&](int c, int y) {
    for (int x = 0; x < calm.width(); ++x) {
      // The batches of a path-traced frame include the emission.
      if (frame.emission.at(c, x, y) > 0) continue;
      const auto [brightest, fraction] =
          std::ranges::max(batches, {}, [&](const auto& own) { return own.first->at(c, x, y); });
      excess.at(c, x, y) = (brightest->at(c, x, y) - calm.at(c, x, y)) * fraction / (1 - fraction);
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

double to_six_digits(double value) {
  const double scale = std::pow(10.0, 5 - std::floor(std::log10(value)));
  return std::isnormal(scale) ? std::round(value * scale) / scale : value;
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
  const int width = frame.window.width;
  Image spread(width, frame.window.height, 3);
  int count = 0;
  for (int batch = 0; batch < kBatches; ++batch) {
    const float fraction = fraction_in(frame, batch);
    if (fraction == 0) continue;
    ++count;
    const Image image = batch_image(frame, batch);
    for_each_row(spread, [&](int c, int y) {
      const float *own = image.row(c, y), *mean = frame.color.row(c, y);
      float* sum = spread.row(c, y);
      for (int x = 0; x < width; ++x) sum[x] += fraction * (own[x] - mean[x]) * (own[x] - mean[x]);
    });
  }
  Image& error = frame.standard_error = pooled(pooled(spread, frame.color), frame.color);
  for_each_row(error, [&](int c, int y) {
    for (int x = 0; x < width; ++x) {
      error.at(c, x, y) = std::sqrt(error.at(c, x, y) / float(count - 1));
    }
  });
}

std::optional<double> estimated_relmse(const Frame& frame) {
  if (is_black(frame.color)) return {};
  const Image &error = frame.standard_error, calm = calmed(frame);
  const auto expected_emission = [&](int c, int x, int y) {
    if (frame.expected_emission.empty()) return 0.0f;
    // It is grey, and takes its colour from the hits, if there are any.
    const Image& hits = frame.emission;
    const float grey = (hits.at(0, x, y) + hits.at(1, x, y) + hits.at(2, x, y)) / 3;
    return frame.expected_emission.at(0, x, y) * (grey > 0 ? hits.at(c, x, y) / grey : 1);
  };
  std::vector<double> sums(error.height());
  for_each_row(error, [&](int c, int y) {
    for (int x = 0; x < error.width(); ++x) {
      sums[y] += relative_error({frame.color.at(c, x, y), error.at(c, x, y), calm.at(c, x, y),
                                 frame.emission.at(c, x, y), expected_emission(c, x, y)});
    }
  });
  return to_six_digits(std::accumulate(sums.begin(), sums.end(), 0.0) /
                       (3.0 * error.width() * error.height()));
}

}  // namespace delray
