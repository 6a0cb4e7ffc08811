#include "shading/camera_rays.h"

#include <algorithm>
#include <numbers>

namespace delray {
namespace {

// Mitchell and Netravali 1988, times 6.
double cubic(double x, double b, double c) {
  if (x < 1) return ((12 - 9 * b - 6 * c) * x + 12 * b + 6 * c - 18) * x * x + 6 - 2 * b;
  return (((-b - 6 * c) * x + 6 * b + 30 * c) * x - 12 * b - 48 * c) * x + 8 * b + 24 * c;
}

// For x in (0, 2), to any scale.
double filter_value(PixelFilter filter, double x) {
  constexpr double kPi = std::numbers::pi;
  switch (filter) {
    case PixelFilter::dirac:
      return 0;
    case PixelFilter::box:
      return x < 0.5 ? 1 : 0;
    case PixelFilter::tent:
      return std::max(1 - x, 0.0);
    case PixelFilter::gaussian:
      return std::exp(-2 * x * x) - std::exp(-8.0);
    case PixelFilter::mitchell_netravali:
      return cubic(x, 1.0 / 3, 1.0 / 3);
    case PixelFilter::catmull_rom:
      return cubic(x, 0, 0.5);
    case PixelFilter::lanczos:
      return std::sin(kPi * x) * std::sin(kPi * x / 2) / (x * x);
  }
  return 0;
}

}  // namespace

std::vector<float> filter_quantiles(PixelFilter filter) {
  constexpr int kSteps = 1024, kHalf = 512;
  constexpr double kStep = 2.0 / kSteps;
  std::vector<double> integral(kSteps + 1);
  for (int i = 0; i < kSteps; ++i) {
    integral[i + 1] = integral[i] + filter_value(filter, (i + 0.5) * kStep);
  }
  std::vector<float> quantiles(2 * kHalf + 1);
  for (int i = 1, step = 0; i <= kHalf && integral.back() > 0; ++i) {
    const double target = integral.back() * i / kHalf;
    while (integral[step + 1] < target) ++step;
    const double x = step + (target - integral[step]) / (integral[step + 1] - integral[step]);
    quantiles[kHalf + i] = float(x * kStep);
    quantiles[kHalf - i] = -quantiles[kHalf + i];
  }
  return quantiles;
}

float filter_density(const std::vector<float>& quantiles, float offset) {
  if (!(offset > quantiles.front() && offset < quantiles.back())) return 0;
  const auto above = std::ranges::upper_bound(quantiles, offset);
  return 1 / (float(quantiles.size() - 1) * (above[0] - above[-1]));
}

}  // namespace delray
