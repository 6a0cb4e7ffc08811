#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "image/image.h"

namespace delray::test {

template <class Value>
Image make_image(int width, int height, int channels, Value value) {
  Image image(width, height, channels);
  for (int c = 0; c < channels; ++c) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) image.at(c, x, y) = float(value(c, x, y));
    }
  }
  return image;
}

// Values from 0 to 1, the same on every platform.
inline Image noise_image(int width, int height, int channels, unsigned seed) {
  std::mt19937 random(seed);
  return make_image(width, height, channels, [&](int, int, int) { return random() * 0x1p-32; });
}

// Infinite if the shapes differ or a difference is NaN.
inline double largest_difference(const Image& a, const Image& b) {
  constexpr double kUnlike = std::numeric_limits<double>::infinity();
  if (a.width() != b.width() || a.height() != b.height() || a.channels() != b.channels()) {
    return kUnlike;
  }
  double largest = 0;
  for (int c = 0; c < a.channels(); ++c) {
    for (int y = 0; y < a.height(); ++y) {
      for (int x = 0; x < a.width(); ++x) {
        const double difference = std::abs(double(a.at(c, x, y)) - b.at(c, x, y));
        largest = std::isnan(difference) ? kUnlike : std::max(largest, difference);
      }
    }
  }
  return largest;
}

}  // namespace delray::test
