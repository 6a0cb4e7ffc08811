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
    for_each_run(map, [&](Run at) {
      const Float x = at.load(test, c), r = at.load(reference, c);
      at.store(terms, sum, x + r);
      at.store(terms, difference, x - r);
      at.store(terms, sum_squared, square(x + r));
      at.store(terms, difference_squared, square(x - r));
    });
    filter_separably(pixels_of(terms), pixels_of(means), window, window, Edges::mirror);
    for_each_run(map, [&](Run at) {
      const Float s = square(at.load(means, sum)), d = square(at.load(means, difference));
      const Float s_variance = at.load(means, sum_squared) - s;
      const Float d_variance = at.load(means, difference_squared) - d;
      const Float luminance = 1.0f - 2.0f * d / (s + d + 2 * kC1);
      const Float structure = 1.0f - 2.0f * d_variance / (s_variance + d_variance + 2 * kC2);
      at.store(map, 0, at.load(map, 0) + (1.0f - luminance * structure) / 3.0f);
    });
  }
  return map;
}

}  // namespace delray::DELRAY_ISA
