// Spheres and disks.

#include <algorithm>
#include <numbers>

#include "formats/tungsten/primitives/primitive.h"

namespace delray::primitives {
namespace {

using std::numbers::pi;

void read_sphere(Fields& fields, Primitive& p, PrimitiveContext& context) {
  p.surface.material = context.materials.material(fields["bsdf"]);
  p.surface.unit_tangents = false;
}

void read_disk(Fields& fields, Primitive& p, PrimitiveContext& context) {
  if (const double angle = fields["cone_angle"].number(90, {0, 90}); angle < 90) {
    p.surface.cos_cone = float(std::cos(radians(angle)));
  }
  p.surface.material = context.materials.material(fields["bsdf"]);
}

void finish_sphere(const Primitive& p, PrimitiveContext& context) {
  const Transform& t = p.transform;
  const auto [least, radius] = std::minmax({length(t.x), length(t.y), length(t.z)});
  if (least < 0.99 * radius) p.value.note("it stays round, with the largest scale as its radius");
  context.spread(p, pi * 4 * pi * radius * radius);
  context.builder.add_sphere(p.value.place(), t.rigid(), radius, p.surface);
}

void finish_disk(const Primitive& p, PrimitiveContext& context) {
  const Transform& t = p.transform;
  const auto [least, radius] = std::minmax({length(t.x), length(t.z)});
  if (least < 0.99 * radius) p.value.note("it stays round, with the larger scale as its radius");
  context.spread(p, pi * pi * radius * radius);
  // The format measures u in the basis of Duff et al. 2017, from its second axis to its first.
  const Vec3d n = unit_or_zero(length(t.y) > 0 ? t.y : cross(t.z, t.x));
  const double sign = n.z < 0 ? -1 : 1, a = -1 / (sign + n.z), b = n.x * n.y * a;
  const Vec3d first{1 + sign * n.x * n.x * a, sign * b, -sign * n.x};
  const Vec3d second{b, sign + n.y * n.y * a, -n.y};
  context.builder.add_disk(p.value.place(), {second, first, n, t.position},
                           length(n) > 0 ? radius : 0, p.surface);
}

}  // namespace

const PrimitiveType kSphere{read_sphere, nullptr, finish_sphere};
const PrimitiveType kDisk{read_disk, nullptr, finish_disk};

}  // namespace delray::primitives
