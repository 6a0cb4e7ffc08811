#include "image/image.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

namespace delray {
namespace {

// A large block is first touched several times faster in 2 MiB pages.
void ask_for_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t(2) << 20U;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace

Window intersection(const Window& a, const Window& b) {
  const int x = std::max(a.x, b.x), y = std::max(a.y, b.y);
  const int right = std::min(a.x + a.width, b.x + b.width);
  const int bottom = std::min(a.y + a.height, b.y + b.height);
  if (right <= x || bottom <= y) return {b.x, b.y, 0, 0};
  return {x, y, right - x, bottom - y};
}

Image::Image(int width, int height, int channels)
    : width_(width), height_(height), channels_(channels), stride_((width + 15L) / 16 * 16) {
  constexpr size_t kAlignment = 64;
  const size_t bytes = size_t(offset(channels, 0)) * sizeof(float);
  size_t space = bytes + kAlignment;
  // calloc leaves large blocks untouched, so the threads that fill them take the page faults.
  memory_.reset(std::calloc(space, 1));
  void* start = memory_.get();
  if (start == nullptr) throw std::bad_alloc();
  data_ = static_cast<float*>(std::align(kAlignment, bytes, start, space));
  ask_for_huge_pages(data_, bytes);
}

Image::Image(const Image& other) : Image(other.width_, other.height_, other.channels_) {
  std::copy_n(other.data_, offset(channels_, 0), data_);
}

void Image::Free::operator()(void* memory) const { std::free(memory); }

void Image::swap(Image& other) noexcept {
  std::swap(width_, other.width_);
  std::swap(height_, other.height_);
  std::swap(channels_, other.channels_);
  std::swap(stride_, other.stride_);
  std::swap(memory_, other.memory_);
  std::swap(data_, other.data_);
}

}  // namespace delray
