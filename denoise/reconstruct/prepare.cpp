#include "reconstruct/prepare.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <vector>

#include "core/threads.h"

namespace delray {
namespace {

// At the standard exposure, a value beyond this would overflow in the methods' sums of squares.
constexpr float kLargest = 1e12f;

float median(std::vector<float>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

// The factor that brings the median of the lit 16x16 blocks to middle grey. The methods' constants
// are absolute, and this makes their results independent of the scene's units of light.
float standard_exposure(const Image& image) {
  constexpr int kSide = 16;
  const int columns = (image.width() + kSide - 1) / kSide;
  std::vector<float> means(size_t(columns) * ((image.height() + kSide - 1) / kSide));
  parallel_blocks(image.height(), kSide, [&](int begin, int end) {
    std::vector<float> sums(image.width());
    for (int c = 0; c < 3; ++c) {
      for (int y = begin; y < end; ++y) {
        const float* row = image.row(c, y);
        for (size_t x = 0; x < sums.size(); ++x) sums[x] += std::isfinite(row[x]) ? row[x] : 0;
      }
    }
    for (int x = 0; x < image.width(); ++x) {
      const int count = 3 * (end - begin) * std::min(kSide, image.width() - x / kSide * kSide);
      means[begin / kSide * columns + x / kSide] += sums[x] / float(count);
    }
  });
  std::erase_if(means, [](float mean) { return !(mean > 0); });
  // The bounds keep the square, which scales the variances, within a float.
  return means.empty() ? 1 : std::clamp(0.18f / median(means), 1e-18f, 1e18f);
}

bool is_bad(const Grid& grid, int x, int y, float limit) {
  for (int c = 0; c < grid.channels(); ++c) {
    if (!(std::abs(grid.at(c, x, y)) <= limit)) return true;
  }
  return false;
}

bool has_bad(const Grid& grid, float limit) {
  std::atomic<bool> found = false;
  parallel_blocks(grid.height(), kBlockRows, [&](int begin, int end) {
    int count = 0;
    for (int c = 0; c < grid.channels(); ++c) {
      for (int y = begin; y < end; ++y) {
        const float* row = grid.row(c, y);
        for (int x = 0; x < grid.width(); ++x) count += int(!(std::abs(row[x]) <= limit));
      }
    }
    if (count > 0) found = true;
  });
  return found;
}

// The median of the sound pixels among the eight neighbours, or zero if there is none.
float neighbours_median(const Grid& grid, int c, int x, int y, float limit) {
  std::vector<float> values;
  for (int v = std::max(y - 1, 0); v <= std::min(y + 1, grid.height() - 1); ++v) {
    for (int u = std::max(x - 1, 0); u <= std::min(x + 1, grid.width() - 1); ++u) {
      if (!is_bad(grid, u, v, limit)) values.push_back(grid.at(c, u, v));
    }
  }
  return values.empty() ? 0 : median(values);
}

// Takes layers from a frame, and keeps account of what was wrong with them.
class Intake {
 public:
  using Replacement = std::function<float(int c, int x, int y)>;

  explicit Intake(const LayerView& layers) : layers_(layers) {}

  Grid take(LayerMember layer, float factor, float limit, const Replacement& replacement = {}) {
    Grid grid(layers_[layer], factor);
    if (!has_bad(grid, limit)) return grid;
    const Grid original = grid;
    int64_t count = 0;
    for (int y = 0; y < grid.height(); ++y) {
      for (int x = 0; x < grid.width(); ++x) {
        if (!is_bad(original, x, y, limit)) continue;
        ++count;
        for (int c = 0; c < grid.channels(); ++c) {
          grid.at(c, x, y) =
              replacement ? replacement(c, x, y) : neighbours_median(original, c, x, y, limit);
        }
      }
    }
    repairs_.push_back(fmt::format("{} in {}", count, layer_of(layer).name()));
    return grid;
  }

  // Another renderer's variance may be negative by rounding.
  Grid take_variance(LayerMember layer, float factor) {
    Grid grid = take(layer, factor * factor, kLargest * kLargest);
    parallel_for(grid.channels(), [&](int c) {
      for (int y = 0; y < grid.height(); ++y) {
        float* row = grid.row(c, y);
        for (int x = 0; x < grid.width(); ++x) row[x] = std::max(row[x], 0.0f);
      }
    });
    return grid;
  }

  void report(const Notify& notify) const {
    if (repairs_.empty() || !notify) return;
    notify(fmt::format("pixels that are NaN or infinite were filled in from their neighbours: {}",
                       fmt::join(repairs_, ", ")));
  }

 private:
  const LayerView& layers_;
  std::vector<std::string> repairs_;
};

// Those that a method can't do without.
std::vector<LayerMember> needed_layers(const Needs& needs) {
  std::vector<LayerMember> needed = {&Frame::primal};
  const auto add = [&](bool wanted, std::initializer_list<LayerMember> layers) {
    if (wanted) needed.insert(needed.end(), layers);
  };
  add(needs.gradients, {&Frame::dx, &Frame::dy});
  add(needs.primal_variance, {&Frame::primal_variance});
  add(needs.gradient_variances, {&Frame::dx_variance, &Frame::dy_variance});
  add(needs.features, {&Frame::albedo, &Frame::normal});
  return needed;
}

void require_layers(const LayerView& layers, const Needs& needs, std::string_view method) {
  const Image& primal = layers[&Frame::primal];
  for (const Layer& layer : kLayerTable) {
    const Image& image = layers[layer.image];
    if (!layer.is_buffer() || image.empty()) continue;
    if (image.channels() != layer.channels()) {
      throw Error("{} must have {} channels, not {}", layer.name(), layer.channels(),
                  image.channels());
    }
    if (!primal.empty() && (image.width() != primal.width() || image.height() != primal.height())) {
      throw Error("{} is {}x{}, but primal is {}x{}", layer.name(), image.width(), image.height(),
                  primal.width(), primal.height());
    }
  }
  std::vector<std::string_view> missing;
  for (const LayerMember layer : needed_layers(needs)) {
    if (layers[layer].empty()) missing.push_back(layer_of(layer).name());
  }
  if (!missing.empty()) {
    throw Error("{} needs layers that are missing: {}", method, fmt::join(missing, ", "));
  }
  if (needs.spp && layers.spp() == 0) {
    throw Error("{} needs the number of samples per pixel (spp), which is missing", method);
  }
}

void clear_edges_that_leave(Grid& grid, int axis) {
  for (int c = 0; c < grid.channels(); ++c) {
    if (axis == 0) {
      for (int y = 0; y < grid.height(); ++y) grid.at(c, grid.width() - 1, y) = 0;
    } else {
      std::fill_n(grid.row(c, grid.height() - 1), grid.width(), 0.0f);
    }
  }
}

}  // namespace

Prepared::Prepared(const LayerView& layers, const Needs& needs, std::string_view method,
                   const Notify& notify) {
  require_layers(layers, needs, method);
  const Image& primal = layers[&Frame::primal];
  // The primal alone is passed on to the last bit.
  const bool computes = !needs.is_primal_alone();
  if (computes) exposure_ = standard_exposure(primal);
  constexpr float kFinite = std::numeric_limits<float>::max();

  Intake intake(layers);
  Buffers& b = buffers_;
  b.spp = float(std::max<int64_t>(layers.spp(), 1));
  if (needs.primal) {
    b.primal = intake.take(&Frame::primal, exposure_, computes ? kLargest : kFinite);
  }
  if (needs.primal_variance) {
    b.primal_variance = intake.take_variance(&Frame::primal_variance, exposure_);
  }
  if (needs.gradients) {
    if (!layers[&Frame::mixed_primal].empty()) {
      b.mixed_primal = intake.take(&Frame::mixed_primal, exposure_, kLargest);
    } else {
      b.mixed_primal = needs.primal ? b.primal : intake.take(&Frame::primal, exposure_, kLargest);
    }
    for (int axis = 0; axis < 2; ++axis) {
      const auto primal_difference = [&](int c, int x, int y) {
        return b.mixed_primal.at(c, x + 1 - axis, y + axis) - b.mixed_primal.at(c, x, y);
      };
      b.gradient[axis] =
          intake.take(axis == 0 ? &Frame::dx : &Frame::dy, exposure_, kLargest, primal_difference);
      clear_edges_that_leave(b.gradient[axis], axis);
    }
  }
  if (needs.gradient_variances) {
    b.gradient_variance = {intake.take_variance(&Frame::dx_variance, exposure_),
                           intake.take_variance(&Frame::dy_variance, exposure_)};
    for (int axis = 0; axis < 2; ++axis) clear_edges_that_leave(b.gradient_variance[axis], axis);
  }
  if (needs.features) {
    const auto variance = [&](LayerMember layer) {
      return layers[layer].empty() ? Grid(primal.width(), primal.height(), 3)
                                   : intake.take_variance(layer, 1);
    };
    b.albedo = intake.take(&Frame::albedo, 1, kLargest);
    b.normal = intake.take(&Frame::normal, 1, kLargest);
    b.albedo_variance = variance(&Frame::albedo_variance);
    b.normal_variance = variance(&Frame::normal_variance);
  }
  if (!layers[&Frame::emission].empty()) emission_ = intake.take(&Frame::emission, 1, kFinite);
  intake.report(notify);
}

Image Prepared::final_image(const Grid& grid) const {
  Image image = radiance(grid);
  parallel_blocks(image.height(), kBlockRows, [&](int begin, int end) {
    for (int c = 0; c < emission_.channels(); ++c) {
      for (int y = begin; y < end; ++y) {
        float* row = image.row(c, y);
        std::transform(row, row + image.width(), emission_.row(c, y), row, std::plus());
      }
    }
  });
  return image;
}

}  // namespace delray
