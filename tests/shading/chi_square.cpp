#include "shading/chi_square.h"

#include <algorithm>
#include <numbers>

namespace delray::test {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr int kRows = 20, kColumns = 24, kSamples = 60000;

}  // namespace

// Cells are even in polar angle, which resolves lobes at the poles.
DirectionTest::DirectionTest(const std::function<std::optional<Vec3f>(Random&)>& sample,
                             const std::function<double(Vec3f)>& density)
    : observed_(size_t(kRows) * kColumns), expected_(observed_) {
  Random random(7);
  for (int i = 0; i < kSamples; ++i) {
    const std::optional<Vec3f> w = sample(random);
    if (!w) continue;
    const int row = int(std::acos(std::clamp(w->z, -1.0f, 1.0f)) / kPi * kRows);
    const int column = int((std::atan2(w->y, w->x) / (2 * kPi) + 0.5) * kColumns);
    ++observed_[std::min(row, kRows - 1) * kColumns + std::min(column, kColumns - 1)];
  }
  for (int cell = 0; cell < kRows * kColumns; ++cell) {
    // The integral must be the finer, the more samples it is held against.
    const int steps = 12 + int(1.5 * std::sqrt(observed_[cell])), row = cell / kColumns;
    const double theta_step = kPi / (kRows * steps), phi_step = 2 * kPi / (kColumns * steps);
    for (int y = row * steps; y < (row + 1) * steps; ++y) {
      for (int x = 0; x < steps; ++x) {
        const double theta = (y + double(random.next())) * theta_step;
        const double phi = (cell % kColumns * steps + x + double(random.next())) * phi_step - kPi;
        const Vec3d w{std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi),
                      std::cos(theta)};
        expected_[cell] +=
            kSamples * density(Vec3f::from(w)) * std::sin(theta) * theta_step * phi_step;
      }
    }
  }
}

bool DirectionTest::passes(double tilt) const {
  double statistic = 0, cells = 0, pooled_observed = 0, pooled_expected = 0;
  const auto add = [&](double observed, double expected) {
    statistic += (observed - expected) * (observed - expected) / expected;
    ++cells;
  };
  for (size_t i = 0; i < observed_.size(); ++i) {
    const double expected = expected_[i] * (i % 2 == 0 ? 1 + tilt : 1 - tilt);
    if (expected >= 5) {
      add(observed_[i], expected);
    } else {
      pooled_observed += observed_[i];
      pooled_expected += expected;
    }
  }
  add(pooled_observed + 5, pooled_expected + 5);
  // Wilson and Hilferty: the cube root of chi-square is nearly normal.
  const double variance = 2 / (9 * cells);
  return cells > 3 && (std::cbrt(statistic / cells) - 1 + variance) / std::sqrt(variance) < 4.27;
}

}  // namespace delray::test
