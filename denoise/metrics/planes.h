#pragma once

// What the perceptual metrics do to whole planes.

#include <cmath>

#include "blur/separable.h"
#include "core/lane_math.h"
#include "core/threads.h"

namespace delray::DELRAY_ISA {

// kLanes pixels of one row, in any image of one size.
struct Run {
  int x, y;

  DELRAY_INLINE Float load(const Image& image, int channel) const {
    return Float::load(image.row(channel, y) + x);
  }
  DELRAY_INLINE void store(Image& image, int channel, Float value) const {
    value.store(image.row(channel, y) + x);
  }
};

template <class Body>
void for_each_run(const Image& shape, const Body& body) {
  parallel_blocks(shape.height(), 16, [&](int begin, int end) __attribute__((flatten)) {
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < shape.width(); x += kLanes) body(Run{x, y});
    }
  });
}

inline double bell(double x, double sigma) { return std::exp(-0.5 * x * x / (sigma * sigma)); }

inline AxisFilter gaussian_weights(double sigma, int radius) {
  return normalized_filter(radius, 2 * radius + 1, [&](int i) { return bell(i - radius, sigma); });
}

inline Pixels<float> plane_of(Image& image, int channel) {
  return {image.row(channel, 0), image.width(), image.height(), 1, 1, image.stride(), 0};
}

}  // namespace delray::DELRAY_ISA
