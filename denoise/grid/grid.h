#pragma once

#include <cstddef>

#include "image/image.h"

namespace delray {

// An image inside a margin of zeros, so that stencils and lanes need no test for the border.
class Grid {
 public:
  // How far outside the image a pixel may be read, even by lanes that run past the row's end.
  static constexpr int kReach = 15;

  Grid() = default;
  Grid(int width, int height, int channels);
  Grid(const Image& image, float factor);

  static double bytes(const Window& size, int channels) {
    return Image::bytes({0, 0, size.width + kMargin, size.height + 2 * kMargin}, channels);
  }

  int width() const { return width_; }
  int height() const { return height_; }
  int channels() const { return storage_.channels(); }
  bool empty() const { return storage_.empty(); }
  // Floats from one row, and from one channel, to the next.
  ptrdiff_t stride() const { return storage_.stride(); }
  ptrdiff_t plane() const { return storage_.stride() * storage_.height(); }

  float* row(int channel, int y) { return storage_.row(channel, y + kMargin) + kMargin; }
  const float* row(int channel, int y) const {
    return storage_.row(channel, y + kMargin) + kMargin;
  }
  float& at(int channel, int x, int y) { return row(channel, y)[x]; }
  float at(int channel, int x, int y) const { return row(channel, y)[x]; }

  Image to_image(float factor) const;

 private:
  // A row's left margin is also the right margin of the row above.
  static constexpr int kMargin = kReach + 1;

  int width_ = 0, height_ = 0;
  Image storage_;
};

// Rows per task, wherever a loop over an image is threaded.
inline constexpr int kBlockRows = 16;

}  // namespace delray
