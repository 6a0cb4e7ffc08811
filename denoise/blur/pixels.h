#pragma once

#include <cstddef>

#include "image/image.h"

namespace delray {

// A view of someone else's floats: planes of rows of pixels of interleaved channels. An Image is
// planes of one channel; an HxWx3 array is one plane of three.
template <class T>
struct Pixels {
  T* data = nullptr;
  int width = 0, height = 0, channels = 1, planes = 1;
  ptrdiff_t row_stride = 0, plane_stride = 0;

  T* row(int plane, int y) const { return data + plane * plane_stride + y * row_stride; }
  int row_size() const { return width * channels; }

  Pixels cropped(const Window& part) const {
    return {row(0, part.y) + part.x * channels,
            part.width,
            part.height,
            channels,
            planes,
            row_stride,
            plane_stride};
  }
  operator Pixels<const T>() const {
    return {data, width, height, channels, planes, row_stride, plane_stride};
  }
};

inline Pixels<float> pixels_of(Image& image) {
  return {image.row(0, 0),
          image.width(),
          image.height(),
          1,
          image.channels(),
          image.stride(),
          image.stride() * image.height()};
}

// A contiguous height x width x channels array.
template <class T>
Pixels<T> interleaved_pixels(T* data, int width, int height, int channels) {
  return {data, width, height, channels, 1, ptrdiff_t(width) * channels, 0};
}

// Memory of its own with the channels and planes of another view.
class PixelBuffer {
 public:
  PixelBuffer(const Pixels<const float>& like, int width, int height)
      : memory_(width * like.channels, height, like.planes), pixels_(pixels_of(memory_)) {
    pixels_.width = width;
    pixels_.channels = like.channels;
  }
  explicit PixelBuffer(const Pixels<const float>& like)
      : PixelBuffer(like, like.width, like.height) {}
  PixelBuffer(const PixelBuffer&) = delete;
  PixelBuffer& operator=(const PixelBuffer&) = delete;
  ~PixelBuffer() = default;

  const Pixels<float>& pixels() const { return pixels_; }

 private:
  Image memory_;
  Pixels<float> pixels_;
};

}  // namespace delray
