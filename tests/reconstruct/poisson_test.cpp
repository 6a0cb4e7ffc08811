#include <cmath>
#include <random>
#include <vector>

#include "poisson/weights.h"
#include "support/catch.h"
#include "synthetic.h"

namespace delray::test {
namespace {

// Gaussian elimination on the normal equations, in double.
Image dense_solve(const Grid& value, const EdgeGrids& gradient, const PoissonWeights& weights) {
  const int width = value.width(), height = value.height(), n = width * height;
  std::vector<std::vector<double>> rows(n, std::vector<double>(n + 3));
  for (int p = 0; p < n; ++p) {
    const int x = p % width, y = p / width;
    rows[p][p] += weights.value.at(0, x, y);
    for (int c = 0; c < 3; ++c)
      rows[p][n + c] += double(weights.value.at(0, x, y)) * value.at(c, x, y);
    for (int axis = 0; axis < 2; ++axis) {
      if (axis == 0 ? x + 1 == width : y + 1 == height) continue;
      const int q = p + (axis == 0 ? 1 : width);
      const double weight = weights.gradient[axis].at(0, x, y);
      rows[p][p] += weight, rows[q][q] += weight, rows[p][q] -= weight, rows[q][p] -= weight;
      for (int c = 0; c < 3; ++c) {
        rows[p][n + c] -= weight * gradient[axis].at(c, x, y);
        rows[q][n + c] += weight * gradient[axis].at(c, x, y);
      }
    }
  }
  for (int p = 0; p < n; ++p) {
    for (int q = 0; q < n; ++q) {
      const double factor = rows[q][p] / rows[p][p];
      if (q == p || factor == 0) continue;
      for (int k = p; k < n + 3; ++k) rows[q][k] -= factor * rows[p][k];
    }
  }
  Image result(width, height, 3);
  for (int p = 0; p < n; ++p) {
    for (int c = 0; c < 3; ++c)
      result.at(c, p % width, p / width) = float(rows[p][n + c] / rows[p][p]);
  }
  return result;
}

// Independent weights from `middle` / 10^decades to `middle` x 10^decades.
Grid random_weights(int width, int height, float middle, float decades, std::mt19937& engine) {
  Grid grid(width, height, 1);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      grid.at(0, x, y) = middle * std::pow(10.0f, decades * (float(engine() >> 8U) * 0x1p-23f - 1));
    }
  }
  return grid;
}

PoissonWeights random_system(int width, int height, float alpha, float decades) {
  std::mt19937 engine(7);
  return {random_weights(width, height, alpha * alpha, decades, engine),
          {random_weights(width, height, 1, decades, engine),
           random_weights(width, height, 1, decades, engine)}};
}

double l1_loss(const Image& x, const Frame& frame, double alpha) {
  double loss = 0;
  for (int v = 0; v < x.height(); ++v) {
    for (int u = 0; u < x.width(); ++u) {
      double own = 0, right = 0, down = 0;
      for (int c = 0; c < 3; ++c) {
        const double here = x.at(c, u, v);
        own += std::pow(here - frame.primal.at(c, u, v), 2);
        if (u + 1 < x.width())
          right += std::pow(x.at(c, u + 1, v) - here - frame.dx.at(c, u, v), 2);
        if (v + 1 < x.height())
          down += std::pow(x.at(c, u, v + 1) - here - frame.dy.at(c, u, v), 2);
      }
      loss += alpha * std::sqrt(own) + std::sqrt(right) + std::sqrt(down);
    }
  }
  return loss;
}

TEST_CASE("The weighted Poisson solver agrees with a dense solve", "[reconstruct]") {
  for (const auto& [width, height] : {std::pair{1, 1}, {1, 7}, {9, 1}, {2, 2}, {17, 11}, {35, 6}}) {
    const Frame frame = synthetic_frame(width, height, 4);
    const Grid value(frame.primal, 1);
    const EdgeGrids gradient{Grid(frame.dx, 1), Grid(frame.dy, 1)};
    for (const float decades : {0.0f, 3.0f}) {
      const PoissonWeights weights = random_system(width, height, 0.1f, decades);
      const Image expected = dense_solve(value, gradient, weights);
      for (const InstructionSet set : available_instruction_sets()) {
        use_instruction_set(set);
        CAPTURE(width, height, decades, name_of(set));
        Grid x = value;
        DELRAY_DISPATCH(solve_poisson)(value, gradient, weights, 1e-6f, x);
        CHECK(largest_difference(x.to_image(1), expected) < 1e-4);
      }
    }
  }
}

TEST_CASE("The solver's step count barely grows with size or with contrast", "[reconstruct]") {
  for (const int side : {40, 300}) {
    const Frame frame = synthetic_frame(side, side, 4);
    const Grid value(frame.primal, 1);
    const EdgeGrids gradient{Grid(frame.dx, 1), Grid(frame.dy, 1)};
    for (const auto& [decades, most] : {std::pair{0.0f, 6}, {1.0f, 10}, {2.0f, 20}}) {
      Grid x = value;
      CAPTURE(side, decades);
      CHECK(DELRAY_DISPATCH(solve_poisson)(
                value, gradient, random_system(side, side, 0.01f, decades), 1e-4f, x) <= most);
    }
  }
}

TEST_CASE("l2 is the screened Poisson solution for its alpha", "[reconstruct]") {
  Frame frame = synthetic_frame(19, 13, 4);
  frame.emission = {};
  const EdgeGrids gradient{Grid(frame.dx, 1), Grid(frame.dy, 1)};
  const auto expected = [&](const Image& primal, float alpha) {
    return dense_solve(Grid(primal, 1), gradient, random_system(19, 13, alpha, 0));
  };
  CHECK(largest_difference(reconstructed(frame, "l2"), expected(frame.primal, 0.2f)) < 1e-5);
  CHECK(largest_difference(reconstructed(frame, "l2:alpha=0.01"), expected(frame.primal, 0.01f)) <
        1e-4);
  frame.mixed_primal = synthetic_frame(19, 13, 16).primal;
  CHECK(largest_difference(reconstructed(frame, "l2"), expected(frame.mixed_primal, 0.2f)) < 1e-5);
}

TEST_CASE("l1 comes within 0.5% of the least loss, and ignores a wild gradient", "[reconstruct]") {
  Frame frame = synthetic_frame(13, 9, 16);
  frame.emission = {};
  const Image calm = reconstructed(frame, "l1");

  const Grid value(frame.primal, 1);
  const EdgeGrids gradient{Grid(frame.dx, 1), Grid(frame.dy, 1)};
  PoissonWeights weights = random_system(13, 9, 0.2f, 0);
  Image best;
  for (int round = 0; round < 200; ++round) {
    best = dense_solve(value, gradient, weights);
    const Grid x(best, 1);
    for (int p = 0; p < 13 * 9; ++p) {
      const int u = p % 13, v = p / 13;
      const auto inverse_length = [](const auto& misfit) {
        return 1 / (std::hypot(misfit(0), misfit(1), misfit(2)) + 1e-6f);
      };
      weights.value.at(0, u, v) =
          0.2f * inverse_length([&](int c) { return x.at(c, u, v) - value.at(c, u, v); });
      for (int axis = 0; axis < 2; ++axis) {
        weights.gradient[axis].at(0, u, v) = inverse_length([&](int c) {
          return x.at(c, u + 1 - axis, v + axis) - x.at(c, u, v) - gradient[axis].at(c, u, v);
        });
      }
    }
  }
  const double least = l1_loss(best, frame, 0.2);
  CHECK(l1_loss(calm, frame, 0.2) < 1.005 * least);
  CHECK(l1_loss(reconstructed(frame, "l2"), frame, 0.2) > 1.02 * least);

  frame.dx.at(0, 6, 4) = 50;
  CHECK(largest_difference(reconstructed(frame, "l1"), calm) < 0.1);
  CHECK(largest_difference(reconstructed(frame, "l2"), calm) > 5);
}

}  // namespace
}  // namespace delray::test
