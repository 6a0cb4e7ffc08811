#include <algorithm>

#include "filtering/outliers.h"
#include "grid/spots.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kRadius = 2;

DELRAY_INLINE Float luminance(const Float3& color) {
  return dot(color, Float3{0.2126f, 0.7152f, 0.0722f});
}

// Among the edges that exist.
float window_median(const Grid& gradient, int axis, int c, int x, int y) {
  std::array<float, size_t(2 * kRadius + 1) * (2 * kRadius + 1)> values{};
  const int last_x = gradient.width() - 2 + axis, last_y = gradient.height() - 1 - axis;
  int count = 0;
  for (int v = std::max(y - kRadius, 0); v <= std::min(y + kRadius, last_y); ++v) {
    for (int u = std::max(x - kRadius, 0); u <= std::min(x + kRadius, last_x); ++u) {
      values[count++] = gradient.at(c, u, v);
    }
  }
  std::nth_element(values.begin(), values.begin() + count / 2, values.begin() + count);
  return values[count / 2];
}

}  // namespace

Grid remove_outliers(const Buffers& buffers, int axis) {
  const Grid& gradient = buffers.gradient[axis];
  const Grid lightness =
      make_grid(gradient, [&](Spot at) { return luminance(load3(gradient, at)); });
  const Grid exists = make_grid(gradient, [&](Spot at) {
    return select(inside(gradient, at.next(axis)), Float(1.0f), 0.0f);
  });
  Grid result(gradient.width(), gradient.height(), 3);
  for_each_spot(gradient, [&](Spot at) {
    Float count = 0.0f, sum = 0.0f, squares = 0.0f;
    for (int down = -kRadius; down <= kRadius; ++down) {
      for (int right = -kRadius; right <= kRadius; ++right) {
        if (right == 0 && down == 0) continue;
        const Float value = load(lightness, at.moved(right, down));
        count += load(exists, at.moved(right, down));
        sum += value;
        squares += value * value;
      }
    }
    const Float per_count = 1.0f / max(count, 1.0f), mean = sum * per_count;
    const Float own = load(lightness, at) - mean;
    const Mask stands_out = square(own) >= 9.0f * (squares * per_count - square(mean));

    const Float seen = luminance(difference3(buffers.primal, at, axis)) - mean;
    const Float noise = luminance(load3(buffers.primal_variance, at) +
                                  load3(buffers.primal_variance, at.next(axis)));
    const Mask confirmed = (square(seen) > 9.0f * noise) & (abs(seen - own) < abs(seen));

    store(result, at, load3(gradient, at));
    const Mask outlier = stands_out & (!confirmed) & (own != 0.0f) & (load(exists, at) > 0.0f);
    for_each_lane(outlier, [&](int lane) {
      for (int c = 0; c < 3; ++c) {
        result.at(c, at.x + lane, at.y) = window_median(gradient, axis, c, at.x + lane, at.y);
      }
    });
  });
  return result;
}

}  // namespace delray::DELRAY_ISA
