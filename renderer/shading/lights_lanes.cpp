#include "shading/directions.h"
#include "shading/error_bounds.h"
#include "shading/lights.h"
#include "shading/sampler.h"

namespace delray::DELRAY_ISA {
namespace {

DELRAY_INLINE Mask is(const Emitter<Float>& emitter, EmitterKind kind) {
  return emitter.kind == int(kind);
}

// 1 - cos of the half angle that a sphere covers; zero from inside or on it.
DELRAY_INLINE Float cone_height(const Emitter<Float>& sphere, const Vec& to_center) {
  const Float sin2 = dot(sphere.edge1, sphere.edge1) / dot(to_center, to_center);
  return only(sin2 < 0.99999f, sin2 / (1.0f + safe_sqrt(1.0f - sin2)));
}

// Flat emitters are sampled by area and spheres by the cone that they cover.
DELRAY_INLINE Float solid_angle_pdf(const Emitter<Float>& emitter, const Vec& from, Float distance2,
                                    Float cosine) {
  Float pdf = distance2 / (emitter.area * cosine);
  if (const Mask sphere = is(emitter, EmitterKind::sphere); any(sphere)) {
    const Float height = cone_height(emitter, emitter.position - from);
    pdf = select(sphere, only(height > 0.0f, 0.5f * kInvPi / height), pdf);
  }
  return pdf;
}

// The outward normal at the nearer point where a direction within the cone meets the sphere.
Vec sample_sphere_normal(const Emitter<Float>& sphere, const Vec& from, const Vec2<Float>& u) {
  const Vec to_center = sphere.position - from;
  const Float distance = length(to_center);
  const Vec ray = square_to_cone(u, cone_height(sphere, to_center));
  // In radii, the ray passes the centre at `miss` and meets the sphere `depth` before that.
  const Float scale = distance / length(sphere.edge1);
  const Float sin2 = square(ray.x) + square(ray.y);
  const Vec miss = Vec{ray.x * ray.z, ray.y * ray.z, -sin2} * scale;
  const Float depth = safe_sqrt(1.0f - sin2 * square(scale));
  return basis_around(to_center / distance).to_world(miss - ray * depth);
}

Vec2<Float> uv_on(const Lights& lights, Int index, const Emitter<Float>& emitter,
                  const Vec2<Float>& along, const Vec& normal) {
  const Mask sphere = is(emitter, EmitterKind::sphere);
  const Basis axes{normalize(emitter.edge1), normalize(emitter.edge2), emitter.normal};
  const Vec local = select(sphere, axes.to_local(normal), Vec{along.x, along.y, 0.0f});
  const EmitterUv<Float> map = load(lights.emitter_uvs.data(), index);
  return select(sphere | is(emitter, EmitterKind::disk), round_uv(sphere, local),
                Vec2<Float>{map.origin.x + map.step1.x * along.x + map.step2.x * along.y,
                            map.origin.y + map.step1.y * along.x + map.step2.y * along.y});
}

LightSample<Float> sample_emitter(const Lights& lights, const Receiver<Float>& receiver,
                                  Vec2<Float> u) {
  const EmitterChoice choice = choose_emitter(lights.tree, receiver, u.x);
  const Emitter<Float> emitter = load(lights.emitters.data(), choice.emitter);

  Vec2<Float> along = select(is(emitter, EmitterKind::triangle), square_to_triangle(u), u);
  if (const Mask disk = is(emitter, EmitterKind::disk); any(disk)) {
    along = select(disk, square_to_disk(u), along);
  }
  Vec offset = emitter.edge1 * along.x + emitter.edge2 * along.y;
  Vec normal = emitter.normal;
  const Mask sphere = is(emitter, EmitterKind::sphere);
  if (any(sphere)) {
    normal = select(sphere, sample_sphere_normal(emitter, receiver.position, u), normal);
    offset = select(sphere, normal * length(emitter.edge1), offset);
  }
  const Vec to_light = emitter.position - receiver.position + offset;
  const Float distance2 = dot(to_light, to_light);
  const Float distance = sqrt(distance2);
  const Vec direction = to_light * (1.0f / distance);

  const Mask point = is(emitter, EmitterKind::point);
  const Float cosine = select(point, 1.0f, -dot(direction, normal));
  const Float pdf =
      choice.probability * (1.0f - lights.environment_share()) *
      select(point, distance2, solid_angle_pdf(emitter, receiver.position, distance2, cosine));
  const Mask valid = (cosine > emitter.cos_cone) & (pdf > 0.0f);

  Color radiance = emitter.radiance.constant;
  if (any(valid & (emitter.radiance.texture != kNone))) {
    radiance = color_at(lights.textures, emitter.radiance,
                        uv_on(lights, choice.emitter, emitter, along, normal), valid);
  }
  return {direction, short_of(distance, emitter.error, cosine),
          only(valid, radiance * (1.0f / pdf)), select(point, kInfinity, pdf)};
}

LightSample<Float> sample_afar(const Lights& lights, Int region, const Vec2<Float>& u) {
  const EnvironmentSample sample = sample_environment(lights.environment, region, u);
  const Float pdf = sample.arrival.pdf * lights.environment_share();
  return {sample.direction, kInfinity, only(pdf > 0.0f, sample.arrival.radiance / pdf), pdf};
}

}  // namespace

LightDraw<Float> draw_light(const Lights& lights, const Vec& position, Vec2<Float> u) {
  if (lights.environment.empty()) return {zeros<LightSample>(), u, 0};
  const Mask afar = choose(u.y, lights.environment_share());
  const Int region = region_at(lights.environment.guide, position);
  return {only(afar, sample_afar(lights, region, u)), u, region};
}

LightSample<Float> sample_light(const Lights& lights, const Receiver<Float>& receiver,
                                const LightDraw<Float>& draw) {
  LightSample<Float> afar = draw.afar;
  const Mask is_afar = afar.distance > 0.0f;
  if (any(is_afar)) {
    const Int region = region_at(lights.environment.guide, receiver.position);
    if (const Mask stale = is_afar & (region != draw.region); any(stale)) {
      afar = select(stale, sample_afar(lights, region, draw.u), afar);
    }
  }
  if (lights.emitters.empty()) return afar;
  return select(is_afar, afar, sample_emitter(lights, receiver, draw.u));
}

Float emitter_pdf(const Lights& lights, const Receiver<Float>& receiver, Int emitter,
                  const Vec& point) {
  const Emitter<Float> light = load(lights.emitters.data(), emitter);
  const Vec to_light = point - receiver.position;
  const Float distance2 = max(dot(to_light, to_light), 1e-37f);
  const Float cosine = max(abs(dot(to_light, light.normal)) / sqrt(distance2), 1e-9f);
  return emitter_probability(lights.tree, receiver, emitter) * (1.0f - lights.environment_share()) *
         solid_angle_pdf(light, receiver.position, distance2, cosine);
}

Arrival light_from_afar(const Lights& lights, const Vec& position, const Vec& direction) {
  Arrival arrival = environment_toward(lights.environment,
                                       region_at(lights.environment.guide, position), direction);
  arrival.pdf *= lights.environment_share();
  return arrival;
}

}  // namespace delray::DELRAY_ISA
