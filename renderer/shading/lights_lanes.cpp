#include "shading/cdf.h"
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

DELRAY_INLINE Mask is_round(const Emitter<Float>& emitter) {
  return is(emitter, EmitterKind::sphere) | is(emitter, EmitterKind::disk);
}

DELRAY_INLINE Basis axes_of(const Emitter<Float>& round) {
  return {normalize(round.edge1), normalize(round.edge2), round.normal};
}

// A `local` point of a flat emitter is in lengths of its edges, and that of a sphere is its normal
// in the sphere's axes.

// The cells of the lanes that have some. The others get one cell, so that they can do the same.
struct LaneCells {
  DELRAY_INLINE LaneCells(const Lights& lights, Int emitter)
      : cdfs(lights.cell_cdfs.data()),
        cells(lights.cell_cdfs.empty() ? zeros<EmitterCells>()
                                       : load(lights.emitter_cells.data(), emitter)),
        present(cells.chance > 0.0f) {
    cells = select(present, cells, EmitterCells<Float>{0, 1, 1, 0.0f});
  }

  Int row_start(Int row) const {
    return select(present, cells.start + cells.height + 1 + row * (cells.width + 1), Int(0));
  }

  Vec sample(const Emitter<Float>& emitter, const Vec2<Float>& u) const {
    const Pick row = pick_with(cdfs, cells.start, cells.height, u.y);
    const Vec2<Float> place{pick_with(cdfs, row_start(row.cell), cells.width, u.x).coordinate,
                            row.coordinate};
    const Vec2<Float> flat =
        select(is(emitter, EmitterKind::triangle), square_to_triangle(place), place);
    return select(is_round(emitter), round_point(is(emitter, EmitterKind::sphere), place),
                  Vec{flat.x, flat.y, 0.0f});
  }

  // Over an even density.
  Float density(const Emitter<Float>& emitter, const Vec& local) const {
    const Vec2<Float> flat{local.x, local.y};
    Vec2<Float> place = select(is(emitter, EmitterKind::triangle), triangle_to_square(flat), flat);
    Float stretch = 1.0f;
    if (const Mask round = is_round(emitter); any(round)) {
      const Mask sphere = is(emitter, EmitterKind::sphere);
      place = select(round, round_uv(sphere, local), place);
      const Float radius = max(sqrt(square(local.x) + square(local.y)), 1e-6f);
      stretch = select(round, radius * select(sphere, Float(0.5f * kPi), 2.0f), stretch);
    }
    const Pick row = pick_of(cdfs, cells.start, cells.height, place.y);
    return row.density * pick_of(cdfs, row_start(row.cell), cells.width, place.x).density / stretch;
  }

  const float* cdfs;
  EmitterCells<Float> cells;
  Mask present;
};

// Without cells, flat emitters are sampled by area and spheres by the cone that they cover.
DELRAY_INLINE Float solid_angle_pdf(const Emitter<Float>& emitter, const LaneCells& cells,
                                    const Vec& local, const Vec& from, Float distance2,
                                    Float cosine) {
  const Float by_area = distance2 / (emitter.area * cosine);
  Float pdf = by_area;
  if (const Mask sphere = is(emitter, EmitterKind::sphere); any(sphere)) {
    const Float height = cone_height(emitter, emitter.position - from);
    pdf = select(sphere, only(height > 0.0f, 0.5f * kInvPi / height), pdf);
  }
  if (!any(cells.present)) return pdf;
  const Float chance = cells.cells.chance;
  return select(cells.present,
                (1.0f - chance) * pdf + chance * by_area * cells.density(emitter, local), pdf);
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
                  const Vec& local) {
  const Vec2<Float> flat = load(lights.emitter_uvs.data(), index).at({local.x, local.y});
  const Mask round = is_round(emitter);
  return any(round) ? select(round, round_uv(is(emitter, EmitterKind::sphere), local), flat) : flat;
}

// `offset` is from the emitter's position.
Vec local_point(const Emitter<Float>& emitter, const Vec& offset) {
  const Vec across1 = cross(emitter.normal, emitter.edge1),
            across2 = cross(emitter.edge2, emitter.normal);
  return {
      dot(offset, across2) / dot(emitter.edge1, across2),
      dot(offset, across1) / dot(emitter.edge2, across1),
      only(is(emitter, EmitterKind::sphere), dot(offset, emitter.normal) / length(emitter.edge1))};
}

LightSample<Float> sample_emitter(const Lights& lights, const Receiver<Float>& receiver,
                                  Vec2<Float> u) {
  const EmitterChoice choice = choose_emitter(lights.tree, receiver, u.x);
  const Emitter<Float> emitter = load(lights.emitters.data(), choice.emitter);

  const LaneCells cells(lights, choice.emitter);
  const Mask by_cells = any(cells.present) ? choose(u.x, cells.cells.chance) : cells.present;

  Vec2<Float> along = select(is(emitter, EmitterKind::triangle), square_to_triangle(u), u);
  if (const Mask disk = is(emitter, EmitterKind::disk); any(disk)) {
    along = select(disk, square_to_disk(u), along);
  }
  Vec local{along.x, along.y, 0.0f};
  if (any(by_cells)) local = select(by_cells, cells.sample(emitter, u), local);
  Vec offset = emitter.edge1 * local.x + emitter.edge2 * local.y;
  Vec normal = emitter.normal;
  const Mask textured = emitter.radiance.texture != kNone;
  if (const Mask sphere = is(emitter, EmitterKind::sphere); any(sphere)) {
    Vec outward = sample_sphere_normal(emitter, receiver.position, u);
    if (any(sphere & textured)) {
      const Basis axes = axes_of(emitter);
      outward = select(by_cells, axes.to_world(local), outward);
      local = select(sphere, axes.to_local(outward), local);
    }
    normal = select(sphere, outward, normal);
    offset = select(sphere, outward * length(emitter.edge1), offset);
  }
  const Vec to_light = emitter.position - receiver.position + offset;
  const Float distance2 = dot(to_light, to_light);
  const Float distance = sqrt(distance2);
  const Vec direction = to_light * (1.0f / distance);

  const Mask point = is(emitter, EmitterKind::point);
  const Float cosine = select(point, 1.0f, -dot(direction, normal));
  const Float pdf =
      choice.probability * (1.0f - lights.environment_chance()) *
      select(point, distance2,
             solid_angle_pdf(emitter, cells, local, receiver.position, distance2, cosine));
  const Mask valid = (cosine > emitter.cos_cone) & (pdf > 0.0f);

  Color radiance = emitter.radiance.constant;
  if (any(valid & textured)) {
    radiance = color_at(lights.textures, emitter.radiance,
                        uv_on(lights, choice.emitter, emitter, local), valid);
  }
  return {direction, short_of(distance, emitter.error, cosine),
          only(valid, radiance * (1.0f / pdf)), select(point, kInfinity, pdf)};
}

LightSample<Float> sample_afar(const Lights& lights, const SkyGuide& guide, Int region,
                               const Vec2<Float>& u) {
  const EnvironmentSample sample = sample_environment(lights.environment, guide, region, u);
  const Float pdf = sample.arrival.pdf * lights.environment_chance();
  return {sample.direction, kInfinity, only(pdf > 0.0f, sample.arrival.radiance / pdf), pdf};
}

}  // namespace

LightDraw<Float> draw_light(const Lights& lights, const SkyGuide& guide, const Vec& position,
                            Vec2<Float> u) {
  if (lights.environment.empty()) return {zeros<LightSample>(), u, 0};
  const Mask afar = choose(u.y, lights.environment_chance());
  const Int region = region_at(guide, position);
  return {only(afar, sample_afar(lights, guide, region, u)), u, region};
}

LightSample<Float> sample_light(const Lights& lights, const SkyGuide& guide,
                                const Receiver<Float>& receiver, const LightDraw<Float>& draw) {
  LightSample<Float> afar = draw.afar;
  const Mask is_afar = afar.distance > 0.0f;
  if (any(is_afar)) {
    const Int region = region_at(guide, receiver.position);
    if (const Mask stale = is_afar & (region != draw.region); any(stale)) {
      afar = select(stale, sample_afar(lights, guide, region, draw.u), afar);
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
  const LaneCells cells(lights, emitter);
  Vec local = Vec::all(0.0f), normal = light.normal;
  if (any(cells.present)) {
    local = local_point(light, point - light.position);
    normal = select(is(light, EmitterKind::sphere), normalize(point - light.position), normal);
  }
  const Float cosine = max(abs(dot(to_light, normal)) / sqrt(distance2), 1e-9f);
  return emitter_probability(lights.tree, receiver, emitter) *
         (1.0f - lights.environment_chance()) *
         solid_angle_pdf(light, cells, local, receiver.position, distance2, cosine);
}

Arrival light_from_afar(const Lights& lights, const SkyGuide& guide, const Vec& position,
                        const Vec& direction) {
  Arrival arrival =
      environment_toward(lights.environment, guide, region_at(guide, position), direction);
  arrival.pdf *= lights.environment_chance();
  return arrival;
}

}  // namespace delray::DELRAY_ISA
