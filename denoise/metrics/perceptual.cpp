#include "metrics/perceptual.h"

#include <algorithm>
#include <cmath>

namespace delray {

Image dissimilarity_map(const Image& test, const Image& reference) {
  return DELRAY_DISPATCH(ssim_kernel)(test, reference);
}

std::vector<float> flip_exposures(const Image& reference) {
  std::vector<float> luminances;
  luminances.reserve(size_t(reference.width()) * reference.height());
  for (int y = 0; y < reference.height(); ++y) {
    for (int x = 0; x < reference.width(); ++x) {
      luminances.push_back(0.2126f * reference.at(0, x, y) + 0.7152f * reference.at(1, x, y) +
                           0.0722f * reference.at(2, x, y));
    }
  }
  const auto median = luminances.begin() + std::ssize(luminances) / 2;
  std::nth_element(luminances.begin(), median, luminances.end());

  constexpr double kShown = 0.85;
  constexpr double a = aces::a - kShown * aces::c, b = aces::b - kShown * aces::d;
  const double light = (std::sqrt(b * b + 4 * a * kShown * aces::e) - b) / (2 * a);
  // No exposure would show the median of a mostly black image.
  const auto stops = [&](float luminance) {
    using Limits = std::numeric_limits<float>;
    return std::log2(light / std::clamp(luminance, Limits::epsilon(), Limits::max()));
  };
  const double first = stops(*std::max_element(median, luminances.end())), last = stops(*median);
  std::vector<float> exposures(std::max(2, int(std::ceil(last - first))));
  for (size_t i = 0; i < exposures.size(); ++i) {
    exposures[i] = float(std::lerp(first, last, double(i) / double(exposures.size() - 1)));
  }
  return exposures;
}

Image flip_map(const Image& test, const Image& reference, double pixels_per_degree,
               const std::vector<float>& exposures) {
  return DELRAY_DISPATCH(flip_kernel)(test, reference, pixels_per_degree, exposures);
}

}  // namespace delray
