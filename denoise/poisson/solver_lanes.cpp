#include <algorithm>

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

PoissonSolver::PoissonSolver(const Grid& shape)
    : multigrid_(shape.width(), shape.height()),
      residual_(shape.width(), shape.height(), 3),
      direction_(shape.width(), shape.height(), 3),
      product_(shape.width(), shape.height(), 3) {}

int PoissonSolver::solve(const Grid& value, const EdgeGrids& gradient, float tolerance, Grid& x) {
  cut_edges_that_leave(weights().gradient);
  multigrid_.factorise();
  for_each_spot(x, [&](Spot at) {
    const auto misfit = [&](Spot edge, int axis) {
      return rise(x, edge, axis) - load3(gradient[axis], edge);
    };
    store(residual_, at, -slope(weights(), at, load3(x, at) - load3(value, at), misfit));
  });
  double first = 0, previous = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const std::array<Grid, 2>& correction = multigrid_.apply(residual_);
    const double energy = sum_over(correction[0], [&](Spot at) {
      Float sum = 0.0f;
      for (int c = 0; c < 3; ++c) {
        const std::array<Float, 2> pair = load_pairs(residual_, at, c);
        sum += pair[0] * load(correction[0], at, c) + pair[1] * load(correction[1], at, c);
      }
      return sum;
    });
    if (!(energy > 0)) return step;
    if (step == 0) first = energy;
    add_halves(correction, step == 0 ? 0.0f : float(energy / previous), direction_);
    previous = energy;
    const double curvature = sum_over(x, [&](Spot at) {
      const Float3 own = load3(direction_, at);
      const Float3 product = slope(
          weights(), at, own, [&](Spot edge, int axis) { return rise(direction_, edge, axis); });
      store(product_, at, product);
      return dot(own, product);
    });
    if (!(curvature > 0)) return step;
    const Float length = float(energy / curvature);
    for_each_spot(x, [&](Spot at) { store(x, at, load3(x, at) + length * load3(direction_, at)); });
    if (energy <= first * tolerance * tolerance) return step + 1;
    for_each_spot(x, [&](Spot at) {
      store(residual_, at, load3(residual_, at) - length * load3(product_, at));
    });
  }
  return kMostSteps;
}

int solve_poisson(const Grid& value, const EdgeGrids& gradient, PoissonWeights weights,
                  float tolerance, Grid& x) {
  PoissonSolver solver(x);
  solver.weights() = std::move(weights);
  return solver.solve(value, gradient, tolerance, x);
}

}  // namespace delray::DELRAY_ISA
