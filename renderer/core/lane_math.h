#pragma once

// Elementary functions of lanes, good to a few units in the last place.

#include "core/lanes.h"
// Highway's maths needs its base header first.
#include <hwy/contrib/math/math-inl.h>

#include <limits>
#include <numbers>

namespace delray::DELRAY_ISA {

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kInvPi = std::numbers::inv_pi_v<float>;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kBelowOne = 0x1.fffffep-1f;

DELRAY_INLINE Float square(Float a) { return a * a; }
DELRAY_INLINE Float sqrt(Float a) { return hn::Sqrt(a.raw); }
// For arguments that only rounding makes negative.
DELRAY_INLINE Float safe_sqrt(Float a) { return sqrt(max(a, 0.0f)); }
DELRAY_INLINE Float floor(Float a) { return hn::Floor(a.raw); }
DELRAY_INLINE Float copy_sign(Float size, Float sign) { return hn::CopySign(size.raw, sign.raw); }
DELRAY_INLINE Mask is_finite(Float a) { return abs(a) < kInfinity; }

inline Float exp(Float a) { return hn::Exp(Tag<float>(), a.raw); }
inline Float log(Float a) { return hn::Log(Tag<float>(), a.raw); }
inline Float sin(Float a) { return hn::Sin(Tag<float>(), a.raw); }
inline Float cos(Float a) { return hn::Cos(Tag<float>(), a.raw); }
inline Float acos(Float a) { return hn::Acos(Tag<float>(), clamp(a, -1.0f, 1.0f).raw); }

inline Float atan2(Float y, Float x) {
  const Float ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-37f);
  Float angle = hn::Atan(Tag<float>(), ratio.raw);
  angle = select(abs(y) > abs(x), 0.5f * kPi - angle, angle);
  return copy_sign(select(x < 0.0f, kPi - angle, angle), y);
}

}  // namespace delray::DELRAY_ISA
