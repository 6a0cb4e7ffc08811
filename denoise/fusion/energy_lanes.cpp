#include <algorithm>

#include "fusion/energy.h"
#include "grid/smooth.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kCell = 8;

Grid cell_sums(const Grid& image) {
  Grid sums((image.width() - 1) / kCell + 1, (image.height() - 1) / kCell + 1, image.channels());
  parallel_blocks(image.height(), kCell, [&](int begin, int end) {
    for (int c = 0; c < image.channels(); ++c) {
      for (int y = begin; y < end; ++y) {
        for (int x = 0; x < image.width(); ++x)
          sums.at(c, x / kCell, y / kCell) += image.at(c, x, y);
      }
    }
  });
  return sums;
}

// Bilinear, between the cells' centres.
DELRAY_INLINE Float3 interpolate(const Grid& cells, Spot at) {
  const Float u =
      clamp(Float::iota(at.x + 0.5f) * (1.0f / kCell) - 0.5f, 0.0f, cells.width() - 1.0f);
  const float v = std::clamp((at.y + 0.5f) / kCell - 0.5f, 0.0f, cells.height() - 1.0f);
  const Int left = to_int(u);
  const Float across = u - to_float(left);
  const int top = int(v);
  Float3 result;
  for (int c = 0; c < 3; ++c) {
    const auto along = [&](const float* row) {
      return gather(row, left) * (1.0f - across) + gather(row + 1, left) * across;
    };
    result[c] = along(cells.row(c, top)) * (top + 1 - v) + along(cells.row(c, top + 1)) * (v - top);
  }
  return result;
}

}  // namespace

void restore_energy(const Grid& unbiased, Grid& image) {
  const auto brightness = [&](Spot at) { return not_negative(load3(image, at)) + Float(1e-4f); };
  const auto regional = [&](const auto& body) {
    return smooth(cell_sums(make_grid(image, body)), 2);
  };
  const Grid lost = regional([&](Spot at) { return load3(unbiased, at) - load3(image, at); });
  const Grid kept = regional(brightness);
  const Grid rate = make_grid(lost, [&](Spot at) { return load3(lost, at) / load3(kept, at); });
  for_each_spot(image, [&](Spot at) {
    store(image, at, load3(image, at) + brightness(at) * interpolate(rate, at));
  });
}

}  // namespace delray::DELRAY_ISA
