#pragma once

// One value per SIMD lane, with the operators of a plain number. See core/dispatch.h.

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>

#ifndef DELRAY_ISA
#define DELRAY_ISA portable
#endif

#define DELRAY_INLINE inline __attribute__((always_inline))

namespace delray::DELRAY_ISA {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;

// 1, 4, 8 or 16.
inline constexpr int kLanes = int(hn::MaxLanes(Tag<float>()));

struct Mask {
  hn::Mask<Tag<float>> raw;

  static DELRAY_INLINE Mask first(int count) { return {hn::FirstN(Tag<float>(), size_t(count))}; }
  static DELRAY_INLINE Mask filled(bool value) { return first(value ? kLanes : 0); }

  friend DELRAY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
  friend DELRAY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
  friend DELRAY_INLINE Mask operator^(Mask a, Mask b) { return {hn::Xor(a.raw, b.raw)}; }
  friend DELRAY_INLINE Mask operator!(Mask a) { return {hn::Not(a.raw)}; }
  DELRAY_INLINE Mask& operator&=(Mask b) { return *this = *this & b; }
  DELRAY_INLINE Mask& operator|=(Mask b) { return *this = *this | b; }
};

DELRAY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag<float>(), mask.raw); }
DELRAY_INLINE bool all(Mask mask) { return hn::AllTrue(Tag<float>(), mask.raw); }

// Bit i is lane i.
DELRAY_INLINE unsigned bits_of(Mask mask) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag<float>(), mask.raw, bytes.data());
  return unsigned(bytes[0]) | unsigned(bytes[1]) << 8U;
}

template <class Body>
DELRAY_INLINE void for_each_lane(Mask mask, Body&& body) {
  for (unsigned bits = bits_of(mask); bits != 0; bits &= bits - 1) body(std::countr_zero(bits));
}

template <class T>
struct Lanes {
  using Raw = hn::Vec<Tag<T>>;
  Raw raw;

  Lanes() = default;
  DELRAY_INLINE Lanes(Raw value) : raw(value) {}
  DELRAY_INLINE Lanes(T value) : raw(hn::Set(Tag<T>(), value)) {}

  // Loads and stores need no alignment.
  static DELRAY_INLINE Lanes load(const T* from) { return hn::LoadU(Tag<T>(), from); }
  DELRAY_INLINE void store(T* to) const { hn::StoreU(raw, Tag<T>(), to); }
  // first, first + 1, ...
  static DELRAY_INLINE Lanes iota(T first) { return Lanes(hn::Iota(Tag<T>(), 0)) + first; }

  DELRAY_INLINE std::array<T, kLanes> values() const {
    std::array<T, kLanes> result;
    store(result.data());
    return result;
  }

  friend DELRAY_INLINE Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.raw, b.raw); }
  friend DELRAY_INLINE Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.raw, b.raw); }
  friend DELRAY_INLINE Lanes operator*(Lanes a, Lanes b) { return hn::Mul(a.raw, b.raw); }
  friend DELRAY_INLINE Lanes operator/(Lanes a, Lanes b) { return hn::Div(a.raw, b.raw); }
  friend DELRAY_INLINE Lanes operator&(Lanes a, Lanes b) { return hn::And(a.raw, b.raw); }
  friend DELRAY_INLINE Lanes operator|(Lanes a, Lanes b) { return hn::Or(a.raw, b.raw); }
  friend DELRAY_INLINE Lanes operator^(Lanes a, Lanes b) { return hn::Xor(a.raw, b.raw); }
  friend DELRAY_INLINE Lanes operator-(Lanes a) { return hn::Neg(a.raw); }
  friend DELRAY_INLINE Lanes operator<<(Lanes a, int n) { return hn::ShiftLeftSame(a.raw, n); }
  friend DELRAY_INLINE Lanes operator>>(Lanes a, int n) { return hn::ShiftRightSame(a.raw, n); }
  DELRAY_INLINE Lanes& operator+=(Lanes b) { return *this = *this + b; }
  DELRAY_INLINE Lanes& operator-=(Lanes b) { return *this = *this - b; }
  DELRAY_INLINE Lanes& operator*=(Lanes b) { return *this = *this * b; }
  DELRAY_INLINE Lanes& operator/=(Lanes b) { return *this = *this / b; }
  DELRAY_INLINE Lanes& operator^=(Lanes b) { return *this = *this ^ b; }

  friend DELRAY_INLINE Mask operator==(Lanes a, Lanes b) { return mask(hn::Eq(a.raw, b.raw)); }
  friend DELRAY_INLINE Mask operator!=(Lanes a, Lanes b) { return !(a == b); }
  friend DELRAY_INLINE Mask operator<(Lanes a, Lanes b) { return mask(hn::Lt(a.raw, b.raw)); }
  friend DELRAY_INLINE Mask operator>(Lanes a, Lanes b) { return b < a; }
  friend DELRAY_INLINE Mask operator>=(Lanes a, Lanes b) { return b <= a; }
  friend DELRAY_INLINE Mask operator<=(Lanes a, Lanes b) {
    if constexpr (hwy::IsFloat<T>()) {
      return mask(hn::Le(a.raw, b.raw));
    } else {
      return !(b < a);
    }
  }

  // What min and max make of a NaN differs between instruction sets.
  friend DELRAY_INLINE Lanes min(Lanes a, Lanes b) { return hn::Min(a.raw, b.raw); }
  friend DELRAY_INLINE Lanes max(Lanes a, Lanes b) { return hn::Max(a.raw, b.raw); }
  friend DELRAY_INLINE Lanes clamp(Lanes a, Lanes low, Lanes high) {
    return min(max(a, low), high);
  }
  friend DELRAY_INLINE Lanes abs(Lanes a) { return hn::Abs(a.raw); }
  friend DELRAY_INLINE Lanes select(Mask which, Lanes yes, Lanes no) {
    return hn::IfThenElse(hn::RebindMask(Tag<T>(), which.raw), yes.raw, no.raw);
  }

 private:
  static DELRAY_INLINE Mask mask(hn::Mask<Tag<T>> own) {
    return {hn::RebindMask(Tag<float>(), own)};
  }
};

using Float = Lanes<float>;
using Int = Lanes<int32_t>;
using UInt = Lanes<uint32_t>;

template <class To, class T>
DELRAY_INLINE To reinterpret(Lanes<T> a) {
  return hn::BitCast(hn::DFromV<typename To::Raw>(), a.raw);
}

DELRAY_INLINE Float to_float(Int a) { return hn::ConvertTo(Tag<float>(), a.raw); }
// Rounds toward zero.
DELRAY_INLINE Int to_int(Float a) { return hn::ConvertTo(Tag<int32_t>(), a.raw); }

template <class T>
DELRAY_INLINE Lanes<T> gather(const T* base, Int index) {
  return hn::GatherIndex(Tag<T>(), base, index.raw);
}

DELRAY_INLINE float sum_of(Float a) { return hn::GetLane(hn::SumOfLanes(Tag<float>(), a.raw)); }

}  // namespace delray::DELRAY_ISA
