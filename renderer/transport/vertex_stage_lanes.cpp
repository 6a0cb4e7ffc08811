#include "shading/bsdf.h"
#include "transport/stages.h"
#include "transport/vertex.h"
#include "world/surface_point.h"

namespace delray::DELRAY_ISA {
namespace {

void leave_scene(const View& view, Wave& wave, Int slot, int depth) {
  const Ray<Float> ray = load(wave.rays.data(), slot);
  Vertex<Float> vertex = zeros<Vertex>();
  vertex.distance = kInfinity;
  vertex.surface = kEscaped;
  vertex.bsdf.coat = kNone;
  vertex.front_medium = vertex.back_medium = kSameMedium;
  vertex.wo = vertex.normal = vertex.geometric_normal = -ray.direction;
  vertex.bsdf.kind = int(MaterialKind::null);
  store(vertex, wave.vertices.data(), slot);

  const Arrival arrival = light_from_afar(view.world.lights, *wave.sky_guide,
                                          load(wave.origins.data(), slot).position, ray.direction);
  const Mask counts = Mask::filled(depth >= view.world.scene.paths.min_bounces);
  store(Emission<Float>{only(counts, arrival.radiance), arrival.pdf, kNone}, wave.emissions.data(),
        slot);
}

Emission<Float> emission_at(const View& view, const Wave& wave, Int slot, Mask shines,
                            const Hit<Float>& hit, const SurfacePoint<Float>& point,
                            const Textured<Float>& emission) {
  const Int emitter = gather(view.world.emitter_of_primitive.data(), hit.primitive);
  const Float pdf =
      emitter_pdf(view.world.lights, load(wave.origins.data(), slot), emitter, point.position);
  return {only(shines, color_at(view.world.scene.textures.data(), emission, point.uv, shines)),
          only(shines & is_finite(pdf), pdf), emitter};
}

void let_pass(Bsdf<Float>& bsdf, Mask which) {
  bsdf.kind = select(which, Int(int(MaterialKind::forward)), bsdf.kind);
  bsdf.coat = select(which, Int(kNone), bsdf.coat);
  bsdf.tint = select(which, Color::all(1.0f), bsdf.tint);
}

void amend(Vertex<Float>& vertex, const Amendment<Float>& amendment, Mask which) {
  vertex.error = select(which, amendment.error, vertex.error);
  vertex.front_medium = select(which, amendment.front_medium, vertex.front_medium);
  vertex.back_medium = select(which, amendment.back_medium, vertex.back_medium);
  Bsdf<Float>& bsdf = vertex.bsdf;
  const Mask glass = which & is_lit_from_behind(bsdf);
  bsdf.ior_scale = select(glass, amendment.ior_scale, 1.0f);
  bsdf.tint = select(glass, bsdf.tint * amendment.glass_tint, bsdf.tint);
  bsdf.kind =
      select(glass & (amendment.is_matched != 0), Int(int(MaterialKind::dielectric)), bsdf.kind);
  let_pass(bsdf, which & (amendment.only_shines != 0));
}

void meet_surface(const View& view, Wave& wave, Int slot, int depth) {
  const Ray<Float> ray = load(wave.rays.data(), slot);
  const Hit<Float> hit = load(wave.hits.data(), slot);
  const SurfacePoint<Float> point = surface_point(view.world, ray, hit);
  const SurfaceRecord<Float> record = load(view.world.surfaces.data(), point.surface);
  const Vec wo = -ray.direction;

  Float pick = 0.0f;
  if (any(record.is_mixture != 0)) {
    pick = draw_at(load(wave.paths.data(), slot), depth, kMixtureDraw).x;
  }
  const Bsdf<Float> bsdf = bsdf_at(view.world.materials, record.material, point.uv, pick);
  Vec normal = point.shading_normal;
  const Float lean = dot(normal, point.geometric_normal);
  // A mesh's normal that is this far off would lose most of the light.
  const Mask is_astray = (abs(lean) < 0.5f) & (record.bump == kNone);
  // One that lies in the face is tipped to a side.
  if (const Mask sideless = abs(lean) < 1e-3f; any(sideless)) {
    normal = select(sideless, normalize(normal + point.geometric_normal * copy_sign(1e-3f, lean)),
                    normal);
  }
  const Mask folds = is_clear(bsdf) | (record.bump_axes >= int(BumpAxes::tangent)) | is_astray;
  const Float facing =
      select(folds, dot(wo, point.geometric_normal) * copy_sign(1.0f, lean), dot(wo, normal));
  const Mask flip = (record.two_sided != 0) & (facing < 0.0f);
  Vertex<Float> vertex{point.position,
                       point.error,
                       point.geometric_normal,
                       hit.distance,
                       select(flip, -normal, normal),
                       point.surface,
                       wo,
                       flag_if(folds, 1),
                       record.front_medium,
                       record.back_medium,
                       bsdf};
  if (!view.world.scene.colors.empty()) {
    const Mask painted =
        load(view.world.materials.compositions.data(), vertex.bsdf.material).painted != 0;
    vertex.bsdf.albedo *= select(painted, vertex_color(view.world, hit), Color::all(1.0f));
  }
  if (!view.world.contacts.marks.empty()) {
    const Mask amended = has(gather(wave.contact_flags.data(), slot), kAmended);
    if (any(amended)) amend(vertex, load(wave.amendments.data(), slot), amended);
  }
  const Float gap = hit.distance * abs(dot(wo, point.geometric_normal));
  if (const Mask close = gap < record.sheet_thickness; any(close) && depth > 0) {
    let_pass(vertex.bsdf, close & has(load(wave.steps.data(), slot).flags, kPassLobe) &
                              (load(wave.vertices.data(), slot).surface == point.surface));
  }
  store(vertex, wave.vertices.data(), slot);

  const Mask shines = (record.emits != 0) & (dot(wo, point.geometric_normal) > record.cos_cone);
  store(any(shines) && depth >= view.world.scene.paths.min_bounces
            ? emission_at(view, wave, slot, shines, hit, point, record.emission)
            : zeros<Emission>(),
        wave.emissions.data(), slot);
}

}  // namespace

void intersect(const View& view, Wave& wave, const SlotList& slots, Coherence coherence) {
  view.world.accelerator.intersect(slots.span(), wave.rays.data(), coherence, wave.hits.data());
  wave.rays_traced += slots.size();
  if (!view.world.contacts.marks.empty()) resolve_contacts(view, wave, slots);
}

void find_vertices(const View& view, Wave& wave, const SlotList& slots, int depth) {
  SlotList& hits = wave.arrived;
  SlotList& misses = wave.escaped;
  hits.clear();
  misses.clear();
  for (const int32_t slot : slots) {
    const bool missed = wave.hits[slot].primitive == kNone;
    misses.push_if(missed, slot);
    hits.push_if(!missed, slot);
  }
  for_each_chunk(misses, [&](Int slot, Mask) { leave_scene(view, wave, slot, depth); });
  for_each_chunk(hits, [&](Int slot, Mask) { meet_surface(view, wave, slot, depth); });
}

}  // namespace delray::DELRAY_ISA
