#include <algorithm>

#include "poisson/multigrid.h"
#include "poisson/solver.h"

namespace delray::DELRAY_ISA {
namespace {

// Rounding can keep a residual from ever meeting its tolerance.
constexpr int kMostSteps = 200;

void cut_edges_that_leave(EdgeGrids& weights) {
  const int width = weights[0].width(), height = weights[0].height();
  for (int y = 0; y < height; ++y) weights[0].at(0, width - 1, y) = 0;
  std::fill_n(weights[1].row(0, height - 1), width, 0.0f);
}

// Half the slope of the energy, given the misfit of the pixel and misfit(spot, axis) of any edge.
// Weights multiply differences, so a small weight is not lost beside a large one.
template <class EdgeMisfit>
DELRAY_INLINE Float3 slope(const PoissonWeights& weights, Spot at, const Float3& own_misfit,
                           const EdgeMisfit& misfit) {
  Float3 sum = load(weights.value, at) * own_misfit;
  for (int axis = 0; axis < 2; ++axis) {
    const Spot before = at.previous(axis);
    sum += load(weights.gradient[axis], before) * misfit(before, axis);
    sum -= load(weights.gradient[axis], at) * misfit(at, axis);
  }
  return sum;
}

DELRAY_INLINE Float3 rise(const Grid& image, Spot at, int axis) {
  return load3(image, at.next(axis)) - load3(image, at);
}

}  // namespace

int solve_poisson(const Grid& value, const EdgeGrids& gradient, PoissonWeights weights,
                  float tolerance, Grid& x) {
  cut_edges_that_leave(weights.gradient);
  Grid residual = make_grid(x, [&](Spot at) {
    return -slope(weights, at, load3(x, at) - load3(value, at), [&](Spot edge, int axis) {
      return rise(x, edge, axis) - load3(gradient[axis], edge);
    });
  });
  Multigrid multigrid(weights);
  Grid scratch(x.width(), x.height(), 3), direction(x.width(), x.height(), 3);
  double first = 0, previous = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    multigrid.apply(residual, scratch);
    const double energy =
        sum_over(x, [&](Spot at) { return dot(load3(residual, at), load3(scratch, at)); });
    if (!(energy > 0)) return step;
    if (step == 0) first = energy;
    const Float kept = step == 0 ? 0.0f : float(energy / previous);
    previous = energy;
    for_each_spot(x, [&](Spot at) {
      store(direction, at, load3(scratch, at) + kept * load3(direction, at));
    });
    const double curvature = sum_over(x, [&](Spot at) {
      const Float3 own = load3(direction, at);
      const Float3 product =
          slope(weights, at, own, [&](Spot edge, int axis) { return rise(direction, edge, axis); });
      store(scratch, at, product);
      return dot(own, product);
    });
    if (!(curvature > 0)) return step;
    const Float length = float(energy / curvature);
    for_each_spot(x, [&](Spot at) {
      store(x, at, load3(x, at) + length * load3(direction, at));
      store(residual, at, load3(residual, at) - length * load3(scratch, at));
    });
    if (energy <= first * tolerance * tolerance) return step + 1;
  }
  return kMostSteps;
}

}  // namespace delray::DELRAY_ISA
