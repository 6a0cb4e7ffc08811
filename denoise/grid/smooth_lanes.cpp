#include <cmath>

#include "grid/smooth.h"

namespace delray::DELRAY_ISA {
namespace {

// For each of `size` places, 1 / the sum of the taps that fall inside; then zeros for spare lanes.
std::vector<float> inverse_coverage(const std::vector<float>& taps, int size) {
  std::vector<float> result(size + kLanes);
  for (int i = 0; i < size; ++i) {
    float sum = taps[0];
    for (int k = 1; k < std::ssize(taps); ++k) sum += taps[k] * float((i >= k) + (i + k < size));
    result[i] = 1 / sum;
  }
  return result;
}

DELRAY_INLINE Float convolve(const float* centre, ptrdiff_t step, const std::vector<float>& taps) {
  Float sum = taps[0] * Float::load(centre);
  for (int k = 1; k < std::ssize(taps); ++k) {
    sum += taps[k] * (Float::load(centre - k * step) + Float::load(centre + k * step));
  }
  return sum;
}

}  // namespace

Grid smooth(const Grid& image, float sigma) {
  std::vector<float> taps(size_t(std::ceil(2.5f * sigma)) + 1);
  for (size_t k = 0; k < taps.size(); ++k) taps[k] = std::exp(-0.5f * k * k / (sigma * sigma));
  const int width = image.width(), height = image.height();
  const std::vector<float> across = inverse_coverage(taps, width);
  const std::vector<float> down = inverse_coverage(taps, height);
  Grid result(width, height, image.channels());
  parallel_blocks(height, kBlockRows, [&](int begin, int end) {
    std::vector<float> line(width + kLanes + 2 * Grid::kReach);
    float* middle = &line[Grid::kReach];
    for (int c = 0; c < image.channels(); ++c) {
      for (int y = begin; y < end; ++y) {
        const float* in = image.row(c, y);
        float* out = result.row(c, y);
        for (int x = 0; x < width; x += kLanes) {
          (down[y] * convolve(in + x, image.stride(), taps)).store(middle + x);
        }
        for (int x = 0; x < width; x += kLanes) {
          (Float::load(&across[x]) * convolve(middle + x, 1, taps)).store(out + x);
        }
      }
    }
  });
  return result;
}

}  // namespace delray::DELRAY_ISA
