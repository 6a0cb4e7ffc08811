#pragma once

// Threaded, vectorised loops over a Grid or an Image.

#include <numeric>
#include <type_traits>
#include <vector>

#include "core/lane_math.h"
#include "core/threads.h"
#include "core/vector.h"
#include "grid/grid.h"

namespace delray::DELRAY_ISA {

using Float3 = Vec3<Float>;

// kLanes pixels of one row, from (x, y) rightward.
struct Spot {
  int x, y;

  DELRAY_INLINE Spot moved(int right, int down) const { return {x + right, y + down}; }
  // One pixel right for axis 0, and one down for axis 1.
  DELRAY_INLINE Spot next(int axis) const { return moved(1 - axis, axis); }
  DELRAY_INLINE Spot previous(int axis) const { return moved(axis - 1, -axis); }
};

DELRAY_INLINE Mask inside(const Grid& grid, Spot at) {
  const Float x = Float::iota(float(at.x));
  const bool has_row = at.y >= 0 && at.y < grid.height();
  return (x >= 0.0f) & (x < float(has_row ? grid.width() : 0));
}

DELRAY_INLINE Float load(const Grid& grid, Spot at, int channel = 0) {
  return Float::load(grid.row(channel, at.y) + at.x);
}

DELRAY_INLINE Float3 load3(const Grid& grid, Spot at, int first = 0) {
  return {load(grid, at, first), load(grid, at, first + 1), load(grid, at, first + 2)};
}

// Lanes past the row's end store zero, which keeps the margin.
DELRAY_INLINE void store(Grid& grid, Spot at, Float value, int channel = 0) {
  if (at.x + kLanes > grid.width()) value = select(Mask::first(grid.width() - at.x), value, 0.0f);
  value.store(grid.row(channel, at.y) + at.x);
}

DELRAY_INLINE void store(Grid& grid, Spot at, const Float3& value, int first = 0) {
  store(grid, at, value.x, first);
  store(grid, at, value.y, first + 1);
  store(grid, at, value.z, first + 2);
}

// An Image has no margin to read or to keep, only padding at each row's end.
DELRAY_INLINE Float load(const Image& image, Spot at, int channel) {
  return Float::load(image.row(channel, at.y) + at.x);
}

DELRAY_INLINE void store(Image& image, Spot at, Float value, int channel) {
  value.store(image.row(channel, at.y) + at.x);
}

// The pixels of even and of odd column among the 2 kLanes that start at column 2 at.x.
DELRAY_INLINE std::array<Float, 2> load_pairs(const Grid& grid, Spot at, int channel = 0) {
  std::array<Float, 2> pair;
  hn::LoadInterleaved2(Tag<float>(), grid.row(channel, at.y) + 2 * at.x, pair[0].raw, pair[1].raw);
  return pair;
}

// Both must be zero past the row's end.
DELRAY_INLINE void store_pairs(Grid& grid, Spot at, Float even, Float odd, int channel = 0) {
  hn::StoreInterleaved2(even.raw, odd.raw, Tag<float>(), grid.row(channel, at.y) + 2 * at.x);
}

// The next pixel along `axis` less this one; zero where there is no next.
DELRAY_INLINE Float3 difference3(const Grid& grid, Spot at, int axis) {
  const Float exists = select(inside(grid, at.next(axis)), Float(1.0f), 0.0f);
  return (load3(grid, at.next(axis)) - load3(grid, at)) * exists;
}

DELRAY_INLINE Float total(const Float3& a) { return a.x + a.y + a.z; }

DELRAY_INLINE Float3 not_negative(const Float3& a) {
  return {max(a.x, 0.0f), max(a.y, 0.0f), max(a.z, 0.0f)};
}

// Calls body(spot) all over a grid or image of `shape`'s size.
template <class Shape, class Body>
void for_each_spot(const Shape& shape, const Body& body) {
  parallel_blocks(shape.height(), kBlockRows, [&](int begin, int end) __attribute__((flatten)) {
    const int width = shape.width();
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < width; x += kLanes) body(Spot{x, y});
    }
  });
}

// Adds up body(spot), which must be zero past the row's end, in a fixed order.
template <class Body>
double sum_over(const Grid& shape, const Body& body) {
  std::vector<double> rows(shape.height());
  parallel_blocks(shape.height(), kBlockRows, [&](int begin, int end) __attribute__((flatten)) {
    const int width = shape.width();
    for (int y = begin; y < end; ++y) {
      Float sum = 0.0f;
      for (int x = 0; x < width; x += kLanes) sum += body(Spot{x, y});
      rows[y] = sum_of(sum);
    }
  });
  return std::accumulate(rows.begin(), rows.end(), 0.0);
}

// A grid of `shape`'s size filled with body(spot), which gives a Float or a Float3.
template <class Body>
Grid make_grid(const Grid& shape, const Body& body) {
  constexpr int kChannels = std::is_same_v<decltype(body(Spot{})), Float3> ? 3 : 1;
  Grid result(shape.width(), shape.height(), kChannels);
  for_each_spot(result, [&](Spot at) { store(result, at, body(at)); });
  return result;
}

// The mean of three channels.
inline Grid grey(const Grid& image) {
  return make_grid(image, [&](Spot at) { return mean(load3(image, at)); });
}

}  // namespace delray::DELRAY_ISA
