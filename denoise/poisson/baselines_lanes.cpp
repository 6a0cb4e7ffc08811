#include <cmath>
#include <limits>

#include "grid/spots.h"
#include "poisson/baselines.h"
#include "poisson/cosine.h"
#include "poisson/solver.h"

namespace delray::DELRAY_ISA {
namespace {

// Solves (own + the second difference along x) result = row, in place.
void solve_row(Grid& image, int y, double own) {
  const int width = image.width();
  std::vector<float> inverse_pivots(width);
  const std::array<float*, 3> rows{image.row(0, y), image.row(1, y), image.row(2, y)};
  Vec3d carried{};
  double excess = own;  // the pivot, less its edge to the right
  for (int x = 0; x < width; ++x) {
    const double inverse = 1 / (excess + (x + 1 < width ? 1 : 0));
    carried = (carried + Vec3d{rows[0][x], rows[1][x], rows[2][x]}) * inverse;
    for (int c = 0; c < 3; ++c) rows[c][x] = float(carried[c]);
    inverse_pivots[x] = float(inverse);
    excess = own + excess * inverse;
  }
  Vec3f later{};
  for (int x = width - 1; x >= 0; --x) {
    later = Vec3f{rows[0][x], rows[1][x], rows[2][x]} + inverse_pivots[x] * later;
    for (int c = 0; c < 3; ++c) rows[c][x] = later[c];
  }
}

}  // namespace

// A direct solve for the change to the primal: a cosine transform uncouples the rows.
Grid reconstruct_l2(const Buffers& buffers, float alpha) {
  const Grid& primal = buffers.mixed_primal;
  Grid x = make_grid(primal, [&](Spot at) {
    Float3 sum = Float3::all(0.0f);
    for (int axis = 0; axis < 2; ++axis) {
      const Spot before = at.previous(axis);
      const Float has_before = select(inside(primal, before), Float(1.0f), 0.0f);
      sum += load3(buffers.gradient[axis], before) - has_before * difference3(primal, before, axis);
      sum -= load3(buffers.gradient[axis], at) - difference3(primal, at, axis);
    }
    return sum;
  });
  cosine_transform_columns(x);
  parallel_blocks(x.height(), kBlockRows, [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      const double root = 2 * std::sin(std::numbers::pi / 2 * k / x.height());
      solve_row(x, k, alpha * alpha + root * root);
    }
  });
  // Gradients leave the mean alone. Any change to it is rounding, magnified by 1 / alpha^2.
  for (int c = 0; c < 3; ++c) {
    float* row = x.row(c, 0);
    const auto mean = float(std::accumulate(row, row + x.width(), 0.0) / x.width());
    for (int i = 0; i < x.width(); ++i) row[i] -= mean;
  }
  inverse_cosine_transform_columns(x);
  for_each_spot(x, [&](Spot at) { store(x, at, load3(primal, at) + load3(x, at)); });
  return x;
}

// Reweighted least squares, with the original's weights 1 / (length + 0.05 x 0.5^round).
Grid reconstruct_l1(const Buffers& buffers, float alpha) {
  constexpr int kMostRounds = 20;
  constexpr double kLeastGain = 1e-3;
  // A round's system is only a local model of the loss, so solving it closely would be waste.
  constexpr float kTolerance = 0.5f;
  Grid x = reconstruct_l2(buffers, alpha);
  PoissonSolver solver(x);
  PoissonWeights& weights = solver.weights();
  double previous_loss = std::numeric_limits<double>::infinity();
  for (int round = 0; round < kMostRounds; ++round) {
    const float softening = std::ldexp(0.05f, -round);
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
    solver.solve(buffers.mixed_primal, buffers.gradient, kTolerance, x);
  }
  return x;
}

}  // namespace delray::DELRAY_ISA
