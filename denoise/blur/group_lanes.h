#pragma once

// A group is kGroup vectors: consecutive outputs along the axis that is being filtered.

#include <utility>

#include "blur/separable.h"
#include "core/lanes.h"

namespace delray::DELRAY_ISA {

// Blurs wait for memory, so vectors wider than a group would gain little.
using GroupTag = hn::CappedTag<float, kGroup>;
using Vector = hn::Vec<GroupTag>;
using Group = std::array<Vector, kGroup>;
inline constexpr int kVectorSize = int(hn::MaxLanes(GroupTag()));

DELRAY_INLINE Vector load(const float* from) { return hn::LoadU(GroupTag(), from); }
DELRAY_INLINE void store(Vector value, float* to) { hn::StoreU(value, GroupTag(), to); }
DELRAY_INLINE Vector splat(float value) { return hn::Set(GroupTag(), value); }

// Calls body(0), body(1), ... with no loop, so that a group indexed by them stays in registers.
template <int kCount, class Body>
DELRAY_INLINE void unrolled(Body body) {
  [&]<int... i>(std::integer_sequence<int, i...>) __attribute__((always_inline)) { (body(i), ...); }
  (std::make_integer_sequence<int, kCount>());
}

// Transposes each square of kVectorSize vectors.
template <class D = GroupTag>
DELRAY_INLINE void transpose(std::array<hn::Vec<D>, kGroup>& v) {
  [[maybe_unused]] const D d;
  if constexpr (hn::MaxLanes(D()) >= 4) {
    // Interleaving works within blocks of four lanes.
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
  if constexpr (hn::MaxLanes(D()) == 8) {
    unrolled<4>([&](int i) {
      const auto low = ConcatLowerLower(d, v[i + 4], v[i]);
      v[i + 4] = ConcatUpperUpper(d, v[i + 4], v[i]);
      v[i] = low;
    });
  }
}

// Lane i of vector j goes to row(i)[j].
template <class Row>
DELRAY_INLINE void store_transposed(Group& group, Row row) {
  transpose(group);
  unrolled<kGroup>(
      [&](int j) { store(group[j], row(j % kVectorSize) + j / kVectorSize * kVectorSize); });
}

}  // namespace delray::DELRAY_ISA
