#include "scene/transform.h"

#include <cmath>
#include <numbers>

#include "scene/limits.h"

namespace delray {

void orthonormalize(Vec3d& a, Vec3d& b, Vec3d& c) {
  constexpr double kParallel = 1e-5;
  a = unit_or_zero(a);
  if (dot(a, a) == 0) a = {0, 0, 1};
  b = unit_or_zero(b);
  b -= a * dot(a, b);
  if (dot(b, b) < kParallel) {
    b = cross(a, std::abs(a.x) > std::abs(a.y) ? Vec3d{0, 1, 0} : Vec3d{1, 0, 0});
  }
  b = normalize(b);
  c = unit_or_zero(c);
  c -= a * dot(a, c) + b * dot(b, c);
  c = dot(c, c) < kParallel ? cross(a, b) : normalize(c);
}

Transform Transform::for_normals() const {
  const double sign = mirrors() ? -1 : 1;
  return {cross(y, z) * sign, cross(z, x) * sign, cross(x, y) * sign};
}

Transform Transform::rigid() const {
  Transform result = *this;
  orthonormalize(result.z, result.y, result.x);
  return result;
}

Vec3d unit_or_zero(Vec3d v) {
  const double size = length(v);
  return size > 0 && std::isfinite(size) ? v / size : Vec3d{};
}

bool is_in_range(Vec3d point) {
  return std::abs(point.x) <= limits::kMagnitude && std::abs(point.y) <= limits::kMagnitude &&
         std::abs(point.z) <= limits::kMagnitude;
}

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

}  // namespace delray
