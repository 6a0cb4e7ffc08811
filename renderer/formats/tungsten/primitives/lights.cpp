// Lights that have no surface.

#include <numbers>

#include "formats/tungsten/primitives/primitive.h"

namespace delray::primitives {
namespace {

using std::numbers::pi;

// What a light without texture coordinates emits.
Vec3f plain_emission(const Primitive& p, const PrimitiveContext& context) {
  return look_up(context.builder.looks().textures[p.surface.emission], {});
}

void read_point(Fields&, Primitive&, PrimitiveContext&) {}

void finish_point(const Primitive& p, PrimitiveContext& context) {
  if (!context.emits(p)) return;
  context.spread(p, 4 * pi);
  context.builder.add_point({p.value.place(), p.transform.position, plain_emission(p, context)});
}

void read_sky(Fields& fields, Primitive&, PrimitiveContext&) { fields.accept_flags({"sample"}); }

void finish_sky(const Primitive& p, PrimitiveContext& context) {
  if (!context.emits(p)) return;
  context.spread(p, 4 * pi);
  const Transform axes = p.transform.rigid();
  context.builder.add_sky(
      {p.surface.emission, Vec3f::from(axes.x), Vec3f::from(axes.y), Vec3f::from(axes.z)});
}

void read_sun(Fields& fields, Primitive& p, PrimitiveContext& context) {
  p.angle = radians(fields["cap_angle"].number(10, {1e-3, 180}));
  fields.accept_flags({"sample"});
  // The name stays behind in scenes whose skydome has been replaced, so a miss is no error.
  const Value name = fields["skydome"];
  if (name.text().empty()) return;
  const auto found = context.pivots.find(name.text());
  if (found == context.pivots.end()) {
    return name.note("no primitive has this name, so the cap's own transform is used");
  }
  p.transform = found->second;
}

void finish_sun(const Primitive& p, PrimitiveContext& context) {
  if (!context.emits(p)) return;
  if (length(p.transform.y) == 0) p.value.fail("its transform leaves it no direction");
  context.spread(p, 4 * pi * std::pow(std::sin(p.angle / 2), 2));
  context.builder.add_sun(
      {Vec3f::from(unit_or_zero(p.transform.y)), float(p.angle), plain_emission(p, context)});
}

}  // namespace

const PrimitiveType kPoint{read_point, nullptr, finish_point};
const PrimitiveType kSky{read_sky, nullptr, finish_sky};
const PrimitiveType kSun{read_sun, nullptr, finish_sun};

}  // namespace delray::primitives
