#include "image/image.h"

#include <algorithm>
#include <utility>

namespace delray {

namespace {

ptrdiff_t padded(int width) { return (width + 15L) / 16 * 16; }

}  // namespace

Window intersection(const Window& a, const Window& b) {
  const int x = std::max(a.x, b.x), y = std::max(a.y, b.y);
  const int right = std::min(a.x + a.width, b.x + b.width);
  const int bottom = std::min(a.y + a.height, b.y + b.height);
  if (right <= x || bottom <= y) return {b.x, b.y, 0, 0};
  return {x, y, right - x, bottom - y};
}

Image::Image(int width, int height, int channels)
    : width_(width), height_(height), channels_(channels), stride_(padded(width)) {
  memory_ = ZeroedBlock(size_t(offset(channels, 0)) * sizeof(float));
  data_ = memory_.as<float>();
}

Image::Image(const Image& other) : Image(other.width_, other.height_, other.channels_) {
  std::copy_n(other.data_, offset(channels_, 0), data_);
}

double Image::bytes(const Window& size, int channels) {
  return double(sizeof(float)) * double(padded(size.width)) * size.height * channels;
}

void Image::swap(Image& other) noexcept {
  std::swap(width_, other.width_);
  std::swap(height_, other.height_);
  std::swap(channels_, other.channels_);
  std::swap(stride_, other.stride_);
  std::swap(memory_, other.memory_);
  std::swap(data_, other.data_);
}

}  // namespace delray
