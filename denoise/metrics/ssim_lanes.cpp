#include "metrics/perceptual.h"
#include "metrics/planes.h"

namespace delray::DELRAY_ISA {

Image ssim_kernel(const Image& test, const Image& reference) {
  constexpr float kC1 = 0.01f * 0.01f, kC2 = 0.03f * 0.03f;
  // In terms of s = x + r and d = x - r, the formula needs four means rather than five, and loses
  // no digits where the images nearly agree.
  enum Plane { sum, difference, sum_squared, difference_squared, plane_count };
  const AxisFilter window = gaussian_weights(1.5, kSsimRadius);
  Image terms(test.width(), test.height(), plane_count), means = terms;
  Image map(test.width(), test.height(), 1);
  for (int c = 0; c < 3; ++c) {
    for_each_spot(map, [&](Spot at) {
      const Float x = load(test, at, c), r = load(reference, at, c);
      store(terms, at, x + r, sum);
      store(terms, at, x - r, difference);
      store(terms, at, square(x + r), sum_squared);
      store(terms, at, square(x - r), difference_squared);
    });
    filter_separably(pixels_of(terms), pixels_of(means), window, window, Edges::mirror);
    for_each_spot(map, [&](Spot at) {
      const Float s = square(load(means, at, sum)), d = square(load(means, at, difference));
      const Float s_variance = load(means, at, sum_squared) - s;
      const Float d_variance = load(means, at, difference_squared) - d;
      const Float luminance = 1.0f - 2.0f * d / (s + d + 2 * kC1);
      const Float structure = 1.0f - 2.0f * d_variance / (s_variance + d_variance + 2 * kC2);
      store(map, at, load(map, at, 0) + (1.0f - luminance * structure) / 3.0f, 0);
    });
  }
  return map;
}

}  // namespace delray::DELRAY_ISA
