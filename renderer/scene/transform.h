#pragma once

#include <algorithm>

#include "core/vector.h"

namespace delray {

// An affine map: the images of the three axes and of the origin.
struct Transform {
  Vec3d x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  Vec3d position{};

  Vec3d vector(Vec3d v) const { return x * v.x + y * v.y + z * v.z; }
  Vec3d point(Vec3d p) const { return vector(p) + position; }
  bool mirrors() const { return dot(cross(x, y), z) < 0; }
  // The map that takes normals along, up to their length. Unlike the inverse, it always exists.
  Transform for_normals() const;
  // The nearest axes that are of unit length and at right angles.
  Transform rigid() const;
};

// The size of the component that is furthest from 0.
template <class F>
F longest_component(const Vec3<F>& v) {
  return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

// Zero stays zero.
Vec3d unit_or_zero(Vec3d v);

// Whether a point is finite and within limits::kMagnitude.
bool is_in_range(Vec3d point);

double radians(double degrees);

// Gram-Schmidt. An axis that lies along an earlier one is replaced by one square to it.
void orthonormalize(Vec3d& a, Vec3d& b, Vec3d& c);

}  // namespace delray
