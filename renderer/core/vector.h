#pragma once

#include <cmath>
#include <cstdint>

namespace delray {

// The integer that goes with F in a record; see core/records.h.
template <class F>
struct IntFor {
  using Type = int32_t;
};
template <class F>
using IntOf = typename IntFor<F>::Type;

// F is float, double, or the lanes of core/lanes.h.
template <class F>
struct Vec2 {
  F x, y;
};

// A point, a direction, or a colour as (r, g, b). Products of two vectors are per component.
template <class F>
struct Vec3 {
  F x, y, z;

  static Vec3 all(F value) { return {value, value, value}; }
  template <class G>
  static Vec3 from(const Vec3<G>& other) {
    return {F(other.x), F(other.y), F(other.z)};
  }

  F& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  const F& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

#define DELRAY_VECTOR_OPERATOR(op)                                               \
  [[gnu::always_inline]] friend Vec3 operator op(const Vec3& a, const Vec3& b) { \
    return {a.x op b.x, a.y op b.y, a.z op b.z};                                 \
  }                                                                              \
  [[gnu::always_inline]] friend Vec3 operator op(const Vec3& a, F b) {           \
    return {a.x op b, a.y op b, a.z op b};                                       \
  }                                                                              \
  [[gnu::always_inline]] friend Vec3 operator op(F a, const Vec3& b) {           \
    return {a op b.x, a op b.y, a op b.z};                                       \
  }                                                                              \
  template <class Other>                                                         \
  [[gnu::always_inline]] Vec3& operator op## = (const Other& b) {                \
    return *this = *this op b;                                                   \
  }
  DELRAY_VECTOR_OPERATOR(+)
  DELRAY_VECTOR_OPERATOR(-)
  DELRAY_VECTOR_OPERATOR(*)
  DELRAY_VECTOR_OPERATOR(/)
#undef DELRAY_VECTOR_OPERATOR

  [[gnu::always_inline]] friend Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
  [[gnu::always_inline]] friend F dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }
  [[gnu::always_inline]] friend Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  [[gnu::always_inline]] friend F length(const Vec3& a) {
    using std::sqrt;
    return sqrt(dot(a, a));
  }
  [[gnu::always_inline]] friend Vec3 normalize(const Vec3& a) { return a * (F(1.0f) / length(a)); }
  [[gnu::always_inline]] friend F mean(const Vec3& a) { return (a.x + a.y + a.z) * F(1.0f / 3); }
};

using Vec2f = Vec2<float>;
using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

}  // namespace delray
