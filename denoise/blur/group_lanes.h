#pragma once

// A group is kGroup vectors: consecutive outputs along the axis that is being filtered.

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

// Transposes each square of kVectorSize vectors.
template <class D = GroupTag>
DELRAY_INLINE Group transposed(std::array<hn::Vec<D>, kGroup> v) {
  [[maybe_unused]] const D d;
  if constexpr (hn::MaxLanes(D()) >= 4) {
    // Interleaving works within blocks of four lanes.
    for (int i = 0; i < kGroup; i += 4) {
      const auto a = InterleaveLower(d, v[i], v[i + 2]);
      const auto b = InterleaveUpper(d, v[i], v[i + 2]);
      const auto c = InterleaveLower(d, v[i + 1], v[i + 3]);
      const auto e = InterleaveUpper(d, v[i + 1], v[i + 3]);
      v[i] = InterleaveLower(d, a, c);
      v[i + 1] = InterleaveUpper(d, a, c);
      v[i + 2] = InterleaveLower(d, b, e);
      v[i + 3] = InterleaveUpper(d, b, e);
    }
  }
  if constexpr (hn::MaxLanes(D()) == 8) {
    for (int i = 0; i < 4; ++i) {
      const auto low = ConcatLowerLower(d, v[i + 4], v[i]);
      v[i + 4] = ConcatUpperUpper(d, v[i + 4], v[i]);
      v[i] = low;
    }
  }
  return v;
}

// Lane i of vector j goes to row(i)[j].
template <class Row>
DELRAY_INLINE void store_transposed(const Group& group, Row row) {
  const Group turned = transposed(group);
  for (int j = 0; j < kGroup; ++j) {
    store(turned[j], row(j % kVectorSize) + j / kVectorSize * kVectorSize);
  }
}

}  // namespace delray::DELRAY_ISA
