#pragma once

// What the perceptual metrics do to whole planes.

#include <cmath>

#include "blur/separable.h"
#include "grid/spots.h"

namespace delray::DELRAY_ISA {

inline double bell(double x, double sigma) { return std::exp(-0.5 * x * x / (sigma * sigma)); }

inline AxisFilter gaussian_weights(double sigma, int radius) {
  return normalized_filter(radius, 2 * radius + 1, [&](int i) { return bell(i - radius, sigma); });
}

inline Pixels<float> plane_of(Image& image, int channel) {
  return {image.row(channel, 0), image.width(), image.height(), 1, 1, image.stride(), 0};
}

}  // namespace delray::DELRAY_ISA
