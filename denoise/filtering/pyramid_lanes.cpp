#include <algorithm>

#include "filtering/pyramid.h"
#include "grid/spots.h"

namespace delray::DELRAY_ISA {
namespace {

// Child k of a coarse pixel is in column k % 2 and row k / 2 of its 2x2 block. A grid of `weights`
// has a channel for each, and says what the coarse pixel takes from it.
constexpr int kChildren = 4;
template <class T>
using PerChild = std::array<T, kChildren>;

DELRAY_INLINE PerChild<Float3> load_children(const Grid& fine, Spot parent) {
  PerChild<Float3> children;
  for (int row = 0; row < 2; ++row) {
    for (int c = 0; c < 3; ++c) {
      const std::array<Float, 2> pair = load_pairs(fine, {parent.x, 2 * parent.y + row}, c);
      children[2 * row][c] = pair[0];
      children[2 * row + 1][c] = pair[1];
    }
  }
  return children;
}

DELRAY_INLINE Mask has_child(const Grid& fine, Spot parent, int k) {
  const int width = 2 * parent.y + k / 2 < fine.height() ? fine.width() : 0;
  return 2.0f * Float::iota(float(parent.x)) + float(k % 2) < float(width);
}

DELRAY_INLINE void store_children(Grid& fine, Spot parent, const PerChild<Float3>& children) {
  for (int k = 0; k < kChildren; k += 2) {
    for (int c = 0; c < 3; ++c) {
      store_pairs(fine, {parent.x, 2 * parent.y + k / 2},
                  select(has_child(fine, parent, k), children[k][c], 0.0f),
                  select(has_child(fine, parent, k + 1), children[k + 1][c], 0.0f), c);
    }
  }
}

Grid equal_weights(const Grid& fine) {
  Grid weights((fine.width() + 1) / 2, (fine.height() + 1) / 2, kChildren);
  for_each_spot(weights, [&](Spot at) {
    Float count = 0.0f;
    for (int k = 0; k < kChildren; ++k) count += select(has_child(fine, at, k), Float(1.0f), 0.0f);
    for (int k = 0; k < kChildren; ++k) {
      store(weights, at, select(has_child(fine, at, k), 1.0f / count, 0.0f), k);
    }
  });
  return weights;
}

Grid downsample(const Grid& fine, const Grid& weights, bool is_variance = false) {
  return make_grid(weights, [&](Spot at) {
    const PerChild<Float3> children = load_children(fine, at);
    Float3 sum = Float3::all(0.0f);
    for (int k = 0; k < kChildren; ++k) {
      const Float weight = load(weights, at, k);
      sum += (is_variance ? square(weight) : weight) * children[k];
    }
    return sum;
  });
}

// Each fine pixel less its parent, from the gradients inside the block.
Grid heights_above_parents(const EdgeGrids& gradient, const Grid& weights) {
  Grid result(gradient[0].width(), gradient[0].height(), 3);
  for_each_spot(weights, [&](Spot at) {
    const PerChild<Float3> right = load_children(gradient[0], at);
    const PerChild<Float3> down = load_children(gradient[1], at);
    // Noise keeps the loop round a block from closing; each of its edges takes a quarter of the
    // gap.
    const Float3 gap = select(has_child(result, at, 3), Float(0.25f), 0.0f) *
                       (right[0] + down[1] - right[2] - down[0]);
    PerChild<Float3> heights{Float3::all(0.0f), right[0] - gap, down[0] + gap,
                             right[0] + down[1] - gap - gap};
    Float3 parent = Float3::all(0.0f);
    for (int k = 0; k < kChildren; ++k) parent += load(weights, at, k) * heights[k];
    for (Float3& height : heights) height -= parent;
    store_children(result, at, heights);
  });
  return result;
}

// From a parent to the next, by way of each of the two fine edges between their blocks.
EdgeGrids downsample_gradients(const EdgeGrids& gradient, const Grid& weights) {
  const Grid heights = heights_above_parents(gradient, weights);
  EdgeGrids result;
  for (int axis = 0; axis < 2; ++axis) {
    const Grid paths = make_grid(heights, [&](Spot at) {
      return load3(gradient[axis], at) - difference3(heights, at, axis);
    });
    result[axis] = make_grid(weights, [&](Spot at) {
      const PerChild<Float3> path = load_children(paths, at);
      const Float weight = select(has_child(paths, at, 3), Float(0.5f), 1.0f);
      return weight * (path[1 + axis] + path[3]);
    });
  }
  return result;
}

// Pilot, albedo and normal, which count with these weights in a squared distance.
using Guide = std::array<Float3, 3>;
DELRAY_INLINE Float squared_distance(const Guide& a, const Guide& b) {
  const Float3 pilot = a[0] - b[0], albedo = a[1] - b[1], normal = a[2] - b[2];
  return dot(pilot, pilot) + 0.01f * (dot(albedo, albedo) + dot(normal, normal));
}

struct Fit {
  PerChild<Float3> blend;
  PerChild<Float> error;  // squared
};

// For each child, the best blend of two of the 3x3 coarse pixels round its parent.
Fit fit_children(const Level& fine, const Level& coarse, Spot at) {
  constexpr int kAround = 9, kParent = 4;
  const std::array<PerChild<Float3>, 3> children{load_children(fine.pilot, at),
                                                 load_children(fine.albedo, at),
                                                 load_children(fine.normal, at)};
  std::array<Guide, kAround> around;
  std::array<Mask, kAround> exists;
  std::array<float, kAround> offsets{};
  std::array<PerChild<Float>, kAround> distance;
  for (int a = 0; a < kAround; ++a) {
    const int right = a % 3 - 1, down = a / 3 - 1;
    const Spot other = at.moved(right, down);
    around[a] = {load3(coarse.pilot, other), load3(coarse.albedo, other),
                 load3(coarse.normal, other)};
    exists[a] = inside(coarse.pilot, other);
    offsets[a] = float(down * coarse.pilot.stride() + right);
    for (int k = 0; k < kChildren; ++k) {
      distance[a][k] =
          squared_distance(around[a], {children[0][k], children[1][k], children[2][k]});
    }
  }
  Fit fit{{}, distance[kParent]};
  fit.blend.fill({0.0f, 0.0f, 1.0f});
  for (int a = 0; a < kAround; ++a) {
    for (int b = 0; b < a; ++b) {
      const Float span = squared_distance(around[a], around[b]), inverse = 1.0f / (span + 1e-5f);
      for (int k = 0; k < kChildren; ++k) {
        // (child - b) . (a - b), by the law of cosines.
        const Float along = 0.5f * (distance[b][k] - distance[a][k] + span);
        const Float fraction = clamp(along * inverse, 0.0f, 1.0f);
        const Float error = distance[b][k] - fraction * (2.0f * along - fraction * span);
        const Mask better = exists[a] & exists[b] & (error < fit.error[k]);
        Float3& blend = fit.blend[k];
        blend = {select(better, Float(offsets[a]), blend.x),
                 select(better, Float(offsets[b]), blend.y), select(better, fraction, blend.z)};
        fit.error[k] = select(better, error, fit.error[k]);
      }
    }
  }
  return fit;
}

// A block with a child that no blend fits is stood for by its worst child, not by its mean.
void favour_misfits(const Level& fine, const Level& coarse, Grid& weights) {
  for_each_spot(weights, [&](Spot at) {
    const Fit fit = fit_children(fine, coarse, at);
    Float worst = -1.0f, largest = 0.15f * 0.15f;
    for (int k = 0; k < kChildren; ++k) {
      const Mask worse = has_child(fine.pilot, at, k) & (fit.error[k] > largest);
      worst = select(worse, Float(float(k)), worst);
      largest = select(worse, fit.error[k], largest);
    }
    for (int k = 0; k < kChildren; ++k) {
      const Float alone = select(worst == float(k), Float(1.0f), 0.0f);
      store(weights, at, select(worst < 0.0f, load(weights, at, k), alone), k);
    }
  });
}

void downsample_guides(const Level& fine, const Grid& weights, Level& coarse) {
  coarse.pilot = downsample(fine.pilot, weights);
  coarse.albedo = downsample(fine.albedo, weights);
  coarse.normal = downsample(fine.normal, weights);
}

// Adds `weight` of the coarse pixels that lie at `offset` from the parents of those at `at`.
DELRAY_INLINE void add_tap(const Estimate& coarse, Spot at, Int offset, Float weight, Float3& color,
                           Float3& variance) {
  const Int index = (Int::iota(at.x) >> 1) + offset;
  for (int c = 0; c < 3; ++c) {
    color[c] += weight * gather(coarse.color.row(c, at.y / 2), index);
    variance[c] += square(weight) * gather(coarse.variance.row(c, at.y / 2), index);
  }
}

}  // namespace

Coarsening coarsen(const Level& fine, bool guided) {
  Coarsening result;
  Level& coarse = result.coarse;
  Grid weights = equal_weights(fine.color);
  downsample_guides(fine, weights, coarse);
  if (guided) {
    favour_misfits(fine, coarse, weights);
    downsample_guides(fine, weights, coarse);
    result.blend = Grid(fine.color.width(), fine.color.height(), 3);
    for_each_spot(weights, [&](Spot at) {
      store_children(result.blend, at, fit_children(fine, coarse, at).blend);
    });
  }
  coarse.color = downsample(fine.color, weights);
  coarse.variance = downsample(fine.variance, weights, true);
  coarse.gradient = downsample_gradients(fine.gradient, weights);
  return result;
}

Estimate upsample(const Estimate& coarse, const Grid& blend, int width, int height) {
  Estimate fine{Grid(width, height, 3), Grid(width, height, 3)};
  for_each_spot(fine.color, [&](Spot at) {
    Float3 color = Float3::all(0.0f), variance = color;
    if (blend.empty()) {
      // Each pixel leans a quarter toward the parent's neighbour on its own side, if there is one.
      const Int x = Int::iota(at.x), right = ((x & 1) << 1) - 1, column = (x >> 1) + right;
      const int down = at.y % 2 * 2 - 1, row = at.y / 2 + down;
      const Float across =
          select((column >= 0) & (column < coarse.color.width()), Float(0.25f), 0.0f);
      const float lean = row >= 0 && row < coarse.color.height() ? 0.25f : 0.0f;
      const int below = down * int(coarse.color.stride());
      add_tap(coarse, at, 0, (1.0f - across) * (1 - lean), color, variance);
      add_tap(coarse, at, right, across * (1 - lean), color, variance);
      add_tap(coarse, at, below, (1.0f - across) * lean, color, variance);
      add_tap(coarse, at, right + below, across * lean, color, variance);
    } else {
      const Float3 own = load3(blend, at);
      add_tap(coarse, at, to_int(own.x), own.z, color, variance);
      add_tap(coarse, at, to_int(own.y), 1.0f - own.z, color, variance);
    }
    store(fine.color, at, color);
    store(fine.variance, at, variance);
  });
  return fine;
}

}  // namespace delray::DELRAY_ISA
