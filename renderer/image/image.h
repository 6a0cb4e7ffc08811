#pragma once

#include <cstddef>

#include "core/memory.h"

namespace delray {

// A rectangle of pixels; x runs right and y down.
struct Window {
  int x = 0, y = 0, width = 0, height = 0;

  bool operator==(const Window&) const = default;
};

// Has no width and no height if the two don't meet.
Window intersection(const Window& a, const Window& b);

// Planar floats, zero when made. Rows start on 64-byte boundaries and are padded to a multiple of
// 16 values, so that lanes can run past a row's end. The padding holds nothing of meaning.
class Image {
 public:
  Image() = default;
  Image(int width, int height, int channels);
  Image(const Image& other);
  Image(Image&& other) noexcept { swap(other); }
  Image& operator=(Image other) noexcept {
    swap(other);
    return *this;
  }
  ~Image() = default;

  // What an image of this size takes in memory.
  static double bytes(const Window& size, int channels);

  int width() const { return width_; }
  int height() const { return height_; }
  int channels() const { return channels_; }
  bool empty() const { return channels_ == 0; }
  // Floats from one row to the next.
  ptrdiff_t stride() const { return stride_; }

  float* row(int channel, int y) { return data_ + offset(channel, y); }
  const float* row(int channel, int y) const { return data_ + offset(channel, y); }
  float& at(int channel, int x, int y) { return row(channel, y)[x]; }
  float at(int channel, int x, int y) const { return row(channel, y)[x]; }

 private:
  ptrdiff_t offset(int channel, int y) const {
    return (ptrdiff_t(channel) * height_ + y) * stride_;
  }
  void swap(Image& other) noexcept;

  int width_ = 0, height_ = 0, channels_ = 0;
  ptrdiff_t stride_ = 0;
  ZeroedBlock memory_;
  float* data_ = nullptr;
};

// Of a picture: grey, grey and alpha, RGB, or RGB and alpha.
inline bool has_alpha(int channels) { return channels == 2 || channels == 4; }

}  // namespace delray
