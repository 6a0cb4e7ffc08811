#include "grid/grid.h"

#include "core/threads.h"

namespace delray {
namespace {

template <class From, class To>
void copy_scaled(const From& from, To& to, float factor) {
  parallel_blocks(from.height(), kBlockRows, [&](int begin, int end) {
    const int width = from.width();
    for (int c = 0; c < from.channels(); ++c) {
      for (int y = begin; y < end; ++y) {
        const float* in = from.row(c, y);
        float* out = to.row(c, y);
        for (int x = 0; x < width; ++x) out[x] = in[x] * factor;
      }
    }
  });
}

}  // namespace

Grid::Grid(int width, int height, int channels)
    : width_(width), height_(height), storage_(width + kMargin, height + 2 * kMargin, channels) {}

Grid::Grid(const Image& image, float factor)
    : Grid(image.width(), image.height(), image.channels()) {
  copy_scaled(image, *this, factor);
}

Image Grid::to_image(float factor) const {
  Image image(width_, height_, channels());
  copy_scaled(*this, image, factor);
  return image;
}

}  // namespace delray
