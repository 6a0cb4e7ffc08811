#include <cmath>
#include <limits>

#include "grid/spots.h"
#include "poisson/baselines.h"
#include "poisson/solver.h"

namespace delray::DELRAY_ISA {
namespace {

Grid solve_uniform(const Buffers& buffers, float alpha, float tolerance) {
  Grid x =
      make_grid(buffers.mixed_primal, [&](Spot at) { return load3(buffers.mixed_primal, at); });
  const auto filled = [&](float weight) {
    return make_grid(x, [=](Spot) { return Float(weight); });
  };
  solve_poisson(buffers.mixed_primal, buffers.gradient,
                {filled(alpha * alpha), {filled(1), filled(1)}}, tolerance, x);
  return x;
}

}  // namespace

Grid reconstruct_l2(const Buffers& buffers, float alpha) {
  return solve_uniform(buffers, alpha, 1e-4f);
}

// Reweighted least squares, with the original's weights 1 / (length + 0.05 x 0.5^round).
Grid reconstruct_l1(const Buffers& buffers, float alpha) {
  constexpr int kMostRounds = 20;
  constexpr double kLeastGain = 1e-3;
  // A round's system is only a local model of the loss, so solving it closely would be waste.
  constexpr float kTolerance = 0.5f;
  Grid x = solve_uniform(buffers, alpha, kTolerance);
  double previous_loss = std::numeric_limits<double>::infinity();
  for (int round = 0; round < kMostRounds; ++round) {
    const float softening = std::ldexp(0.05f, -round);
    const auto grid = [&] { return Grid(x.width(), x.height(), 1); };
    PoissonWeights weights{grid(), {grid(), grid()}};
    const double loss = sum_over(x, [&](Spot at) {
      Float sum = alpha * length(load3(x, at) - load3(buffers.mixed_primal, at));
      store(weights.value, at, alpha * alpha / (sum + softening));
      for (int axis = 0; axis < 2; ++axis) {
        const Float misfit = length(difference3(x, at, axis) - load3(buffers.gradient[axis], at));
        store(weights.gradient[axis], at, 1.0f / (misfit + softening));
        sum += misfit;
      }
      return sum;
    });
    // While the softening exceeds the mean misfit, the rounds have hardly left least squares.
    const bool sharp = softening * 2.0 * x.width() * x.height() < loss;
    if (loss == 0 || (sharp && loss > previous_loss * (1 - kLeastGain))) break;
    previous_loss = loss;
    solve_poisson(buffers.mixed_primal, buffers.gradient, std::move(weights), kTolerance, x);
  }
  return x;
}

}  // namespace delray::DELRAY_ISA
