// Lights that have no surface.

#include <numbers>

#include "scene/primitives/primitive.h"

namespace delray::primitives {
namespace {

using std::numbers::pi;

// What a light without texture coordinates emits.
Vec3f plain_emission(const Primitive& p, const Stage& stage) {
  return look_up(stage.scene.textures[p.surface.emission], {});
}

void read_point(Fields&, Primitive&, Stage&) {}

void finish_point(const Primitive& p, Stage& stage) {
  if (!stage.emits(p.surface.emission)) return;
  stage.spread(p, 4 * pi);
  stage.scene.points.push_back({Vec3f::from(p.transform.position), plain_emission(p, stage)});
}

void read_sky(Fields& fields, Primitive&, Stage&) { fields.accept_flags({"sample"}); }

void finish_sky(const Primitive& p, Stage& stage) {
  if (!stage.emits(p.surface.emission)) return;
  stage.spread(p, 4 * pi);
  stage.scene.textures[p.surface.emission].clamp_v = true;  // the poles are not neighbours
  const Transform axes = p.transform.rigid();
  stage.scene.skies.push_back(
      {p.surface.emission, Vec3f::from(axes.x), Vec3f::from(axes.y), Vec3f::from(axes.z)});
}

void read_sun(Fields& fields, Primitive& p, Stage& stage) {
  p.angle = radians(fields["cap_angle"].number(10, {1e-3, 180}));
  fields.accept_flags({"sample"});
  // The name stays behind in scenes whose skydome has been replaced, so a miss is no error.
  const Value name = fields["skydome"];
  if (name.text().empty()) return;
  const auto found = stage.pivots.find(name.text());
  if (found == stage.pivots.end()) {
    return name.note("no primitive has this name, so the cap's own transform is used");
  }
  p.transform = found->second;
}

void finish_sun(const Primitive& p, Stage& stage) {
  if (!stage.emits(p.surface.emission)) return;
  if (length(p.transform.y) == 0) p.value.fail("its transform leaves it no direction");
  stage.spread(p, 4 * pi * std::pow(std::sin(p.angle / 2), 2));
  stage.scene.suns.push_back(
      {Vec3f::from(unit_or_zero(p.transform.y)), float(p.angle), plain_emission(p, stage)});
}

}  // namespace

const PrimitiveType kPoint{read_point, finish_point};
const PrimitiveType kSky{read_sky, finish_sky};
const PrimitiveType kSun{read_sun, finish_sun};

}  // namespace delray::primitives
