#pragma once

// A record is a struct template R<F> of 32-bit fields. R<float> is how it lies in an array, where
// plain code can use it; R<Float> holds one per lane. Loading transposes whole records, which costs
// a fraction of one gather per field.

#include <cstring>

#include "core/lane_math.h"
#include "core/vector.h"

namespace delray {

template <>
struct IntFor<DELRAY_ISA::Float> {
  using Type = DELRAY_ISA::Int;
};

}  // namespace delray

namespace delray::DELRAY_ISA {

using Vec = Vec3<Float>;
using Color = Vec3<Float>;

namespace detail {

template <class Record>
inline constexpr int kFields = int(sizeof(Record) / sizeof(Float));

template <class Record>
DELRAY_INLINE Float field(const Record& record, int index) {
  Float value;
  std::memcpy(&value, reinterpret_cast<const char*>(&record) + index * sizeof value, sizeof value);
  return value;
}

template <class Record>
DELRAY_INLINE void set_field(Record& record, int index, Float value) {
  std::memcpy(reinterpret_cast<char*>(&record) + index * sizeof value, &value, sizeof value);
}

#if HWY_TARGET != HWY_SCALAR

// Each 128-bit block of the vector takes four floats from every fourth row.
template <class D>
DELRAY_INLINE hn::Vec<D> load_blocks(D d, const float* const* rows, int column) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, *rows + column);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, rows + hn::MaxLanes(half), column),
                       load_blocks(half, rows, column));
  }
}

template <class D>
DELRAY_INLINE void store_blocks(D d, hn::Vec<D> value, float* const* rows, int column) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    hn::StoreU(value, d, *rows + column);
  } else {
    const hn::Half<D> half;
    store_blocks(half, hn::LowerHalf(half, value), rows, column);
    store_blocks(half, hn::UpperHalf(half, value), rows + hn::MaxLanes(half), column);
  }
}

// Transposes the 4x4 matrix in each 128-bit block.
DELRAY_INLINE std::array<Float, 4> transpose(Float a, Float b, Float c, Float d) {
  const Tag<float> tag;
  const auto ac_low = hn::InterleaveLower(tag, a.raw, c.raw);
  const auto ac_high = hn::InterleaveUpper(tag, a.raw, c.raw);
  const auto bd_low = hn::InterleaveLower(tag, b.raw, d.raw);
  const auto bd_high = hn::InterleaveUpper(tag, b.raw, d.raw);
  return {hn::InterleaveLower(tag, ac_low, bd_low), hn::InterleaveUpper(tag, ac_low, bd_low),
          hn::InterleaveLower(tag, ac_high, bd_high), hn::InterleaveUpper(tag, ac_high, bd_high)};
}

// The last group of four fields overlaps the one before, so nothing past a record is touched.
constexpr int group_start(int group, int fields) {
  return 4 * group + 4 <= fields ? 4 * group : fields - 4;
}

#endif

}  // namespace detail

template <template <class> class R>
DELRAY_INLINE R<Float> load(const R<float>* records, Int index) {
  constexpr int kFields = detail::kFields<R<Float>>;
  static_assert(kFields >= 4 && sizeof(R<float>) == kFields * sizeof(float));
  const auto indices = index.values();
  R<Float> result;
#if HWY_TARGET == HWY_SCALAR
  std::memcpy(static_cast<void*>(&result), records + indices[0], sizeof result);
#else
  std::array<const float*, kLanes> rows;
  for (int i = 0; i < kLanes; ++i) rows[i] = reinterpret_cast<const float*>(records + indices[i]);
#pragma GCC unroll 8
  for (int group = 0; group < (kFields + 3) / 4; ++group) {
    const int start = detail::group_start(group, kFields);
    const Tag<float> tag;
    const auto fields = detail::transpose(
        detail::load_blocks(tag, &rows[0], start), detail::load_blocks(tag, &rows[1], start),
        detail::load_blocks(tag, &rows[2], start), detail::load_blocks(tag, &rows[3], start));
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) detail::set_field(result, start + i, fields[i]);
  }
#endif
  return result;
}

// Lanes with the same index must hold the same record.
template <template <class> class R>
DELRAY_INLINE void store(const R<Float>& value, R<float>* records, Int index) {
  const auto indices = index.values();
#if HWY_TARGET == HWY_SCALAR
  std::memcpy(static_cast<void*>(records + indices[0]), &value, sizeof value);
#else
  constexpr int kFields = detail::kFields<R<Float>>;
  std::array<float*, kLanes> rows;
  for (int i = 0; i < kLanes; ++i) rows[i] = reinterpret_cast<float*>(records + indices[i]);
#pragma GCC unroll 8
  for (int group = 0; group < (kFields + 3) / 4; ++group) {
    const int start = detail::group_start(group, kFields);
    const auto blocks =
        detail::transpose(detail::field(value, start), detail::field(value, start + 1),
                          detail::field(value, start + 2), detail::field(value, start + 3));
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) detail::store_blocks(Tag<float>(), blocks[i].raw, &rows[i], start);
  }
#endif
}

template <template <class> class R>
DELRAY_INLINE R<Float> select(Mask which, const R<Float>& yes, const R<Float>& no) {
  R<Float> result;
#pragma GCC unroll 32
  for (int i = 0; i < detail::kFields<R<Float>>; ++i) {
    detail::set_field(result, i, select(which, detail::field(yes, i), detail::field(no, i)));
  }
  return result;
}

template <template <class> class R>
DELRAY_INLINE R<Float> zeros() {
  R<Float> result;
#pragma GCC unroll 32
  for (int i = 0; i < detail::kFields<R<Float>>; ++i) detail::set_field(result, i, 0.0f);
  return result;
}

// Also clears lanes that hold a NaN, which multiplying by zero would not.
template <template <class> class R>
DELRAY_INLINE R<Float> only(Mask which, const R<Float>& value) {
  return select(which, value, zeros<R>());
}
DELRAY_INLINE Float only(Mask which, Float value) { return select(which, value, 0.0f); }

DELRAY_INLINE Mask has(Int flags, int flag) { return (flags & flag) != 0; }
DELRAY_INLINE Int flag_if(Mask which, int flag) { return select(which, Int(flag), Int(0)); }

DELRAY_INLINE Vec abs(const Vec& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
DELRAY_INLINE Vec max(const Vec& a, const Vec& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
DELRAY_INLINE Vec min(const Vec& a, const Vec& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
DELRAY_INLINE Float largest(const Vec& a) { return max(a.x, max(a.y, a.z)); }
// For colours, which are never negative.
DELRAY_INLINE Mask is_lit(const Color& a) { return a.x + a.y + a.z > 0.0f; }
inline Color exp(const Color& a) { return {exp(a.x), exp(a.y), exp(a.z)}; }

}  // namespace delray::DELRAY_ISA
