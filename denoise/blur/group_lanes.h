#pragma once

// A group is kGroup vectors: consecutive outputs along the axis that is being filtered.

#include <utility>

#include "blur/separable.h"
#include "core/lanes.h"

namespace delray::DELRAY_ISA {

// A row of the image fills whole vectors, but a pixel of kGroup turned rows only this much of one.
using WideTag = Tag<float>;
using NarrowTag = hn::CappedTag<float, kGroup>;
inline constexpr int kNarrowLanes = int(hn::MaxLanes(NarrowTag()));

template <class D>
using Group = std::array<hn::Vec<D>, kGroup>;

template <class Vector>
DELRAY_INLINE void store(Vector value, float* to) {
  hn::StoreU(value, hn::DFromV<Vector>(), to);
}

// Calls body(0), body(1), ... with no loop, so that a group indexed by them stays in registers.
template <int kCount, class Body>
DELRAY_INLINE void unrolled(Body body) {
  [&]<int... i>(std::integer_sequence<int, i...>)
      __attribute__((always_inline)) { (body(i), ...); }(std::make_integer_sequence<int, kCount>());
}

// Transposes each square of four vectors and four lanes.
template <class D>
DELRAY_INLINE void transpose_blocks(D d, Group<D>& v) {
  unrolled<kGroup / 4>([&](int square) {
    const int i = 4 * square;
    const auto a = InterleaveLower(d, v[i], v[i + 2]);
    const auto b = InterleaveUpper(d, v[i], v[i + 2]);
    const auto c = InterleaveLower(d, v[i + 1], v[i + 3]);
    const auto e = InterleaveUpper(d, v[i + 1], v[i + 3]);
    v[i] = InterleaveLower(d, a, c);
    v[i + 1] = InterleaveUpper(d, a, c);
    v[i + 2] = InterleaveLower(d, b, e);
    v[i + 3] = InterleaveUpper(d, b, e);
  });
}

// After transpose_blocks: lane i of the old vector j goes to row(i)[j].
template <class D, class Row>
DELRAY_INLINE void store_blocks([[maybe_unused]] D d, const Group<D>& v, Row row) {
  constexpr int kSize = int(hn::MaxLanes(D()));
  if constexpr (kSize == 16) {
    const hn::Half<D> half;
    Group<hn::Half<D>> part;
    unrolled<kGroup>([&](int j) { part[j] = LowerHalf(half, v[j]); });
    store_blocks(half, part, row);
    unrolled<kGroup>([&](int j) { part[j] = UpperHalf(half, v[j]); });
    store_blocks(half, part, [&](int lane) { return row(lane + 8); });
  } else if constexpr (kSize == 8) {
    unrolled<4>([&](int i) {
      store(ConcatLowerLower(d, v[i + 4], v[i]), row(i));
      store(ConcatUpperUpper(d, v[i + 4], v[i]), row(i + 4));
    });
  } else {
    unrolled<kGroup>([&](int j) { store(v[j], row(j % kSize) + j / kSize * kSize); });
  }
}

// Lane i of vector j goes to row(i)[j].
template <class D, class Row>
DELRAY_INLINE void store_transposed(D d, Group<D>& group, Row row) {
  if constexpr (hn::MaxLanes(D()) >= 4) transpose_blocks(d, group);
  store_blocks(d, group, row);
}

}  // namespace delray::DELRAY_ISA
