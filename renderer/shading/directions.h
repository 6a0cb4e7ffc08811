#pragma once

// Frames, and maps from the unit square to directions.

#include <algorithm>

#include "core/records.h"

namespace delray::DELRAY_ISA {

struct Basis {
  Vec x, y, z;

  DELRAY_INLINE Vec to_local(const Vec& a) const { return {dot(a, x), dot(a, y), dot(a, z)}; }
  DELRAY_INLINE Vec to_world(const Vec& a) const { return x * a.x + y * a.y + z * a.z; }
};

// After Duff et al. 2017. The tangents must jump somewhere, and replayed paths part there, so the
// jump is moved off z = 0, where walls and floors have their normals.
DELRAY_INLINE Basis basis_around(const Vec& n) {
  const Float sign = copy_sign(1.0f, n.z + 0.37f);
  const Float a = -1.0f / (sign + n.z);
  const Float b = n.x * n.y * a;
  return {{1.0f + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
}

// The point at `turn` of the way round the unit circle. Short Taylor series serve on a quarter of
// the angle, which is then doubled twice.
DELRAY_INLINE Vec2<Float> on_circle(Float turn) {
  const Float a = (turn - 0.5f) * (0.5f * kPi);
  const Float a2 = a * a;
  const Float sine =
      a *
      (1.0f + a2 * (-1.0f / 6 + a2 * (1.0f / 120 + a2 * (-1.0f / 5040 + a2 * (1.0f / 362880)))));
  const Float cosine =
      1.0f + a2 * (-0.5f + a2 * (1.0f / 24 + a2 * (-1.0f / 720 + a2 * (1.0f / 40320))));
  const Float half_sine = 2.0f * sine * cosine;
  const Float half_cosine = (cosine - sine) * (cosine + sine);
  return {(half_sine - half_cosine) * (half_sine + half_cosine), -2.0f * half_sine * half_cosine};
}

DELRAY_INLINE Vec2<Float> square_to_disk(const Vec2<Float>& u) {
  const Vec2<Float> rim = on_circle(u.y);
  const Float radius = sqrt(u.x);
  return {radius * rim.x, radius * rim.y};
}

// The density is z / pi.
DELRAY_INLINE Vec square_to_cosine(const Vec2<Float>& u) {
  const Vec2<Float> disk = square_to_disk(u);
  return {disk.x, disk.y, sqrt(1.0f - u.x)};
}

// Uniform within a cone about z. `height` is 1 - cos(half angle), which stays accurate for thin
// cones; the density is 1 / (2 pi height).
DELRAY_INLINE Vec square_to_cone(const Vec2<Float>& u, Float height) {
  const Float drop = u.x * height;
  const Float sine = safe_sqrt(drop * (2.0f - drop));
  const Vec2<Float> rim = on_circle(u.y);
  return {sine * rim.x, sine * rim.y, 1.0f - drop};
}

// Weights of a triangle's second and third corners, uniform by area (Heitz 2019).
template <class F>
DELRAY_INLINE Vec2<F> square_to_triangle(const Vec2<F>& u) {
  using std::min;
  const F half = 0.5f * min(u.x, u.y);
  return {u.x - half, u.y - half};
}

DELRAY_INLINE Vec2<Float> triangle_to_square(const Vec2<Float>& weights) {
  const Float half = min(weights.x, weights.y);
  return {weights.x + half, weights.y + half};
}

// Texture coordinates on a sphere or disk, from the point's place in the shape's own frame, where
// its radius is 1.
inline Vec2<Float> round_uv(Mask sphere, const Vec& local) {
  return {atan2(local.y, local.x) * (0.5f * kInvPi) + 0.5f,
          select(sphere, acos(local.z) * kInvPi, length(local))};
}

// The reverse.
inline Vec round_point(Mask sphere, const Vec2<Float>& uv) {
  const Vec2<Float> rim = on_circle(uv.x), meridian = on_circle(0.5f * uv.y);
  const Float radius = -select(sphere, meridian.y, uv.y);
  return {rim.x * radius, rim.y * radius, only(sphere, meridian.x)};
}

}  // namespace delray::DELRAY_ISA
