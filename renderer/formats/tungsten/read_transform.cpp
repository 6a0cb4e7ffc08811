#include "formats/tungsten/read_transform.h"

#include <cmath>

namespace delray {
namespace {

// Turns `from` toward `to`, two components of one vector.
void turn(double& from, double& to, double degrees) {
  const double c = std::cos(radians(degrees)), s = std::sin(radians(degrees));
  to = s * std::exchange(from, c * from - s * to) + c * to;
}

// About z, then x, then y. The format's turn about y is clockwise, unlike the other two.
void rotate(Vec3d& v, Vec3d degrees) {
  turn(v.x, v.y, degrees.z);
  turn(v.y, v.z, degrees.x);
  turn(v.x, v.z, degrees.y);
}

Transform read_matrix(const Value& value) {
  const std::vector<Value> items = value.items();
  Transform t;
  if (items.size() != 16) {
    value.expected("a matrix of 16 numbers, row by row");
    return t;
  }
  for (int row = 0; row < 3; ++row) {
    t.x[row] = items[4 * row].number(0);
    t.y[row] = items[4 * row + 1].number(0);
    t.z[row] = items[4 * row + 2].number(0);
    t.position[row] = items[4 * row + 3].number(0);
    if (std::abs(items[12 + row].number(0)) > 1e-6) {
      value.fail("a matrix goes row by row, so it must end in 0, 0, 0, 1");
    }
  }
  if (std::abs(items[15].number(1) - 1) > 1e-4) items[15].expected("1");
  return t;
}

Vec3d read_axis(const Value& value, Vec3d fallback) {
  const Vec3d axis = value.vector(fallback);
  if (dot(axis, axis) > 0) return axis;
  value.fail("a direction can't be zero");
  return fallback;
}

// Reads the axes that are given, and makes a right-handed frame that keeps them as far as it can.
void read_axes(Fields& fields, Transform& t) {
  const Value look_at = fields["look_at"], up = fields["up"];
  const Value x_axis = fields["x_axis"], y_axis = fields["y_axis"], z_axis = fields["z_axis"];
  if (look_at) {
    const Vec3d toward = look_at.vector(t.position + t.z) - t.position;
    if (dot(toward, toward) == 0) look_at.fail("is the same point as the position");
    t.z = dot(toward, toward) > 0 ? toward : t.z;
  }
  t.x = read_axis(x_axis, t.x);
  t.y = read_axis(y_axis, read_axis(up, t.y));
  t.z = read_axis(z_axis, t.z);

  const bool has_x = bool(x_axis), has_y = up || y_axis, has_z = look_at || z_axis;
  if (has_x && !has_y) {
    has_z ? orthonormalize(t.z, t.x, t.y) : orthonormalize(t.x, t.z, t.y);
  } else if (has_y && !has_z) {
    has_x ? orthonormalize(t.y, t.x, t.z) : orthonormalize(t.y, t.z, t.x);
  } else {
    orthonormalize(t.z, t.y, t.x);
  }
  if (t.mirrors()) (!has_x ? t.x : !has_y ? t.y : t.z) *= -1.0;
}

}  // namespace

Transform read_transform(const Value& value) {
  if (value.is(Json::Kind::array)) return read_matrix(value);
  Transform t;
  if (!value) return t;
  Fields fields(value);
  t.position = fields["position"].vector({});
  read_axes(fields, t);
  const Vec3d scale = fields["scale"].vector({1, 1, 1});
  const Vec3d degrees = fields["rotation"].vector({});
  t.x *= scale.x;
  t.y *= scale.y;
  t.z *= scale.z;
  for (Vec3d* axis : {&t.x, &t.y, &t.z}) rotate(*axis, degrees);
  fields.finish();
  return t;
}

}  // namespace delray
