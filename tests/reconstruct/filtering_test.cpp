#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "filtering/outliers.h"
#include "filtering/pilot.h"
#include "filtering/simplex.h"
#include "support/catch.h"
#include "synthetic.h"

namespace delray::test {
namespace {

double difference(const Grid& a, const Grid& b) {
  return largest_difference(a.to_image(1), b.to_image(1));
}

Grid differences(const Grid& image, int axis) {
  Grid result(image.width(), image.height(), 3);
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y + axis < image.height(); ++y) {
      for (int x = 0; x + 1 - axis < image.width(); ++x) {
        result.at(c, x, y) = image.at(c, x + 1 - axis, y + axis) - image.at(c, x, y);
      }
    }
  }
  return result;
}

Level level_of(const Frame& frame) {
  const Grid color(frame.primal, 1);
  return {color,
          Grid(frame.primal_variance, 1),
          Grid(frame.color, 1),
          Grid(frame.albedo, 1),
          Grid(frame.normal, 1),
          {differences(color, 0), differences(color, 1)}};
}

bool has(const Grid& grid, int x, int y) {
  return x >= 0 && y >= 0 && x < grid.width() && y < grid.height();
}

// One pixel's loss as w' G w, which holds on the simplex.
struct Quadratic {
  std::vector<std::vector<double>> gram;

  Quadratic(const WeightProblem& problem, int x, int y,
            const std::vector<std::pair<int, int>>& taps) {
    for (const auto& [au, av] : taps) {
      std::vector<double>& row = gram.emplace_back();
      for (const auto& [bu, bv] : taps) {
        double sum = au == bu && av == bv ? problem.noise->at(0, au, av) : 0;
        for (const Loss& loss : problem.losses) {
          for (int c = 0; c < 3; ++c) {
            const double centre = loss.centre->at(c, x, y);
            sum += loss.weight * (loss.tap->at(c, au, av) - centre) *
                   (loss.tap->at(c, bu, bv) - centre);
          }
        }
        row.push_back(sum);
      }
    }
  }

  double slope(size_t i, const std::vector<double>& w) const {
    return std::inner_product(w.begin(), w.end(), gram[i].begin(), 0.0);
  }

  double at(const std::vector<double>& w) const {
    double sum = 0;
    for (size_t i = 0; i < w.size(); ++i) sum += w[i] * slope(i, w);
    return sum;
  }

  // Moves weight from the steepest tap that has any to the least steep, until the slopes agree.
  double least() const {
    std::vector<double> w(gram.size(), 1.0 / double(gram.size())), slopes(w.size());
    for (;;) {
      size_t from = w.size(), to = 0;
      for (size_t i = 0; i < w.size(); ++i) {
        slopes[i] = slope(i, w);
        if (slopes[i] < slopes[to]) to = i;
        if (w[i] > 0 && (from == w.size() || slopes[i] > slopes[from])) from = i;
      }
      const double gap = slopes[from] - slopes[to];
      if (gap <= 1e-4 * slopes[to]) return at(w);
      const double step =
          std::min(w[from], gap / (gram[from][from] + gram[to][to] - 2 * gram[from][to]));
      w[from] -= step;
      w[to] += step;
    }
  }
};

// Each pixel's loss over the least possible.
std::vector<double> loss_ratios(int sweeps) {
  constexpr int kWidth = 18, kHeight = 10, kWindow = 7;
  const Level level = level_of(synthetic_frame(kWidth, kHeight, 16));
  Grid noise(kWidth, kHeight, 1);
  for (int p = 0; p < kWidth * kHeight; ++p) {
    noise.at(0, p % kWidth, p / kWidth) = 3 * level.variance.at(1, p % kWidth, p / kWidth);
  }
  const Grid smooth(synthetic_frame(kWidth, kHeight, 1024, 1, 2).primal, 1);
  const WeightProblem problem{{{{&smooth, &smooth, 1},
                                {&level.albedo, &level.albedo, 4},
                                {&level.normal, &level.normal, 0.04f},
                                {&level.color, &smooth, 2},
                                {&level.color, &level.color, 0}}},
                              &noise,
                              kWindow,
                              sweeps};
  // A window holds one point of each lattice, so filtering the lattice shows that point's weight.
  std::vector<Grid> weights;
  for (int phase = 0; phase < kWindow * kWindow; ++phase) {
    Grid lattice(kWidth, kHeight, 3);
    for (int y = phase / kWindow; y < kHeight; y += kWindow) {
      for (int x = phase % kWindow; x < kWidth; x += kWindow) lattice.at(0, x, y) = 1;
    }
    weights.push_back(DELRAY_DISPATCH(filter_on_simplex)(problem, lattice, lattice).color);
  }
  std::vector<double> ratios;
  for (int p = 0; p < kWidth * kHeight; p += 7) {
    const int x = p % kWidth, y = p / kWidth;
    std::vector<std::pair<int, int>> taps;
    std::vector<double> w;
    for (int v = y - 3; v <= y + 3; ++v) {
      for (int u = x - 3; u <= x + 3; ++u) {
        if (!has(noise, u, v)) continue;
        taps.emplace_back(u, v);
        w.push_back(weights[v % kWindow * kWindow + u % kWindow].at(0, x, y));
      }
    }
    REQUIRE(*std::min_element(w.begin(), w.end()) >= 0);
    REQUIRE(std::accumulate(w.begin(), w.end(), 0.0) == Approx(1).margin(1e-4));
    const Quadratic loss(problem, x, y, taps);
    ratios.push_back(loss.at(w) / loss.least());
  }
  return ratios;
}

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
}

TEST_CASE("Weights lie on the simplex, and their loss is near the least", "[reconstruct]") {
  for (const InstructionSet set : available_instruction_sets()) {
    use_instruction_set(set);
    CAPTURE(name_of(set));
    CHECK(mean(loss_ratios(3)) < 1.25);
  }
  CHECK(mean(loss_ratios(100)) < 1.02);
  CHECK(mean(loss_ratios(0)) > 2);
}

TEST_CASE("Coarse gradients are the differences of the coarse colours", "[reconstruct]") {
  for (const InstructionSet set : available_instruction_sets()) {
    use_instruction_set(set);
    for (const auto& [width, height] : {std::pair{1, 1}, {1, 6}, {7, 1}, {34, 20}, {67, 21}}) {
      for (const bool guided : {false, true}) {
        CAPTURE(name_of(set), width, height, guided);
        const Level coarse =
            DELRAY_DISPATCH(coarsen)(level_of(synthetic_frame(width, height, 4)), guided).coarse;
        REQUIRE(coarse.color.width() == (width + 1) / 2);
        CHECK(difference(coarse.gradient[0], differences(coarse.color, 0)) < 2e-6);
        CHECK(difference(coarse.gradient[1], differences(coarse.color, 1)) < 2e-6);
      }
    }
  }
}

TEST_CASE("Guided upsampling restores edges and single pixels; bilinear does not",
          "[reconstruct]") {
  Level fine = level_of(synthetic_frame(45, 31, 1, 0));
  fine.color = fine.pilot;  // with the lamp, one pixel wide
  const auto round_trip = [&](bool guided) {
    const Coarsening down = DELRAY_DISPATCH(coarsen)(fine, guided);
    return DELRAY_DISPATCH(upsample)({down.coarse.color, down.coarse.variance}, down.blend, 45, 31)
        .color;
  };
  CHECK(difference(round_trip(true), fine.color) < 0.15);
  CHECK(difference(round_trip(false), fine.color) > 10);

  for (int y = 0; y < 31; ++y) {
    for (int x = 0; x < 45; ++x) fine.color.at(0, x, y) = float(x + 2 * y);
  }
  const Grid ramp = round_trip(false);
  CHECK(ramp.at(0, 20, 11) == Approx(42));
  CHECK(ramp.at(0, 21, 12) == Approx(45));
}

// With features that are the same everywhere, only colour decides.
double plain_non_local_means(const Grid& color, const Grid& variance, int radius, int x, int y) {
  double sum = 0, weights = 0, largest = 1e-4;
  for (int v = -kPilotRadius; v <= kPilotRadius; ++v) {
    for (int u = -kPilotRadius; u <= kPilotRadius; ++u) {
      if (!has(color, x + u, y + v) || (u == 0 && v == 0)) continue;
      double distance = 0;
      for (int j = y - radius; j <= y + radius; ++j) {
        for (int i = x - radius; i <= x + radius; ++i) {
          if (!has(color, i, j) || !has(color, i + u, j + v)) continue;
          for (int c = 0; c < 3; ++c) {
            const double vp = variance.at(c, i, j), vq = variance.at(c, i + u, j + v);
            distance += (std::pow(color.at(c, i + u, j + v) - color.at(c, i, j), 2) - vp -
                         std::min(vp, vq)) /
                        (1e-10 + 0.45 * 0.45 * (vp + vq));
          }
        }
      }
      const double weight = std::exp(-std::max(0.0, distance / (3 * std::pow(2 * radius + 1, 2))));
      sum += weight * color.at(0, x + u, y + v);
      weights += weight;
      largest = std::max(largest, weight);
    }
  }
  return (sum + largest * color.at(0, x, y)) / (weights + largest);
}

TEST_CASE("The pilot's candidates agree with plain non-local means", "[reconstruct]") {
  const Level level = level_of(synthetic_frame(75, 67, 16));
  const Feature flat{Grid(75, 67, 3), Grid(75, 67, 1)};
  for (const InstructionSet set : available_instruction_sets()) {
    use_instruction_set(set);
    const Candidates candidates =
        DELRAY_DISPATCH(filter_candidates)(level.color, level.variance, flat, flat);
    for (const int x : {0, 30, 63, 64, 74}) {
      for (const int y : {0, 20, 63, 64, 66}) {
        CAPTURE(name_of(set), x, y);
        for (int k = 0; k < 2; ++k) {
          const double expected =
              plain_non_local_means(level.color, level.variance, 1 + 2 * k, x, y);
          CHECK(candidates[k].at(0, x, y) == Approx(expected).epsilon(1e-4));
        }
      }
    }
  }
}

TEST_CASE("An outlying gradient is removed unless the primal confirms it", "[reconstruct]") {
  Buffers buffers;
  buffers.primal = buffers.primal_variance = buffers.gradient[0] = Grid(12, 9, 3);
  buffers.gradient[0].at(1, 5, 4) = 2;
  const auto result = [&] { return DELRAY_DISPATCH(remove_outliers)(buffers, 0).at(1, 5, 4); };
  CHECK(result() == 0);
  buffers.primal.at(1, 6, 4) = 2;
  CHECK(result() == 2);
  buffers.primal_variance.at(1, 6, 4) = 4;
  CHECK(result() == 0);
}

TEST_CASE("The prefilter calms a noisy feature and keeps a sharp edge", "[reconstruct]") {
  const Frame frame = synthetic_frame(40, 30, 16);
  const Grid albedo(frame.albedo, 1);
  CHECK(difference(DELRAY_DISPATCH(make_feature)(albedo, Grid(40, 30, 3), true).value, albedo) <
        1e-6);
  const Image truth = synthetic_frame(40, 30, 16, 0).primal;
  const Feature calmed =
      DELRAY_DISPATCH(make_feature)(Grid(frame.primal, 1), Grid(frame.primal_variance, 1), true);
  CHECK(relative_mse(calmed.value.to_image(1), truth) < 0.8 * relative_mse(frame.primal, truth));
}

}  // namespace
}  // namespace delray::test
