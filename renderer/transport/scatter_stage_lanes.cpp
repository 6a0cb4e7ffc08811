#include "transport/stages.h"
#include "transport/vertex.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kNullKind = int(MaterialKind::null);
constexpr unsigned kEnded = 31;  // in place of a kind
static_assert(unsigned(MaterialKind::smooth_coat) <= kEnded, "each model needs a bit of its own");

constexpr Step<float> kLastStep = [] {
  Step<float> step{};
  step.flags = kRoughLobe;
  step.rough_probability = 1;
  return step;
}();

// Applies the absorption along the segments that have just arrived.
void absorb(const View& view, Wave& wave, const SlotList& slots) {
  SlotList& immersed = wave.immersed;
  immersed.clear();
  for (const int32_t slot : slots) immersed.push_if(wave.paths[slot].medium != kNone, slot);
  for_each_chunk(immersed, [&](Int slot, Mask) {
    Path<Float> path = load(wave.paths.data(), slot);
    path.throughput *= transmittance(view, path.medium, load(wave.vertices.data(), slot).distance);
    store(path, wave.paths.data(), slot);
  });
}

// Lists the vertices that scatter, grouped by model and otherwise in order, and ends the others.
void sort_by_model(Wave& wave, const SlotList& slots, bool last_vertex, SlotList& sorted) {
  SlotList& kinds = wave.kinds;
  unsigned present = 0;
  for (int i = 0; i < slots.size(); ++i) {
    const Bsdf<float>& bsdf = wave.vertices[slots.begin()[i]].bsdf;
    const bool ends = last_vertex | ((bsdf.kind == kNullKind) & (bsdf.coat == kNone));
    kinds.data()[i] = ends ? int(kEnded) : bsdf.kind;
    present |= 1U << unsigned(kinds.data()[i]);
  }
  const auto append = [&](int kind) {
    for (int i = 0; i < slots.size(); i += kLanes) {
      const Mask fresh = Mask::first(std::min(slots.size() - i, kLanes));
      push(sorted, fresh & (Int::load(kinds.begin() + i) == kind), Int::load(slots.begin() + i));
    }
  };
  sorted.clear();
  append(kEnded);
  for (const int32_t slot : sorted) {
    wave.vertices[slot].bsdf.kind = kNullKind;
    wave.vertices[slot].bsdf.coat = kNone;
    wave.steps[slot] = kLastStep;
  }
  sorted.clear();
  for (present &= (1U << kEnded) - 1; present != 0; present &= present - 1) {
    append(std::countr_zero(present));
  }
}

// Draws for those of the paths' bases that have not yet drawn at this depth.
void draw_for(const View& view, Wave& wave, const SlotList& slots, int depth) {
  SlotList& bases = wave.undrawn;
  bases.clear();
  for (const int32_t slot : slots) {
    const int32_t base = wave.paths[slot].base;
    bases.push_if(std::exchange(wave.drawn_depth[base], depth) != depth, base);
  }
  for_each_chunk(bases, [&](Int base, Mask) {
    const Path<Float> path = load(wave.paths.data(), base);
    const Vec2<Float> picks = draw_at(path, depth, kLobeDraw);
    store(Draws<Float>{draw_light(view.world.lights, *wave.sky_guide,
                                  load(wave.vertices.data(), base).position,
                                  draw_at(path, depth, kLightDraw)),
                       draw_at(path, depth, kDirectionDraw), picks.x, picks.y},
          wave.draws.data(), base);
  });
}

void scatter_chunk(const View& view, Wave& wave, Int slot, Mask fresh) {
  const Vertex<Float> vertex = load(wave.vertices.data(), slot);
  const Path<Float> path = load(wave.paths.data(), slot);
  const Draws<Float> draws = load(wave.draws.data(), path.base);
  const Shading shading(vertex, vertex.wo);
  const Receiver<Float> receiver = receiver_at(vertex);

  Step<Float> step = zeros<Step>();
  if (!all(is_specular(vertex.bsdf))) {
    step.light = sample_light(view.world.lights, *wave.sky_guide, receiver, draws.light);
    const Vec& direction = step.light.direction;
    const BsdfValue<Float> value = shading.value(view, vertex.bsdf, direction);
    const Color response = value.total() * mis_weight(step.light.pdf, value.pdf());
    const Mask useful =
        is_lit(step.light.incident) & is_lit(response) & may_leave(view, vertex, direction);
    step.response = only(useful, response);
    step.light.incident = only(useful, step.light.incident);
    step.light_medium = medium_toward(vertex, direction, path.medium);
    // Aimed anew, because the origin has moved off the surface.
    const Vec origin = ray_origin(vertex, direction);
    const Vec path_to_light = direction * step.light.distance - (origin - vertex.position);
    const Float distance = length(path_to_light);
    store(select(is_finite(distance) & (distance > 0.0f),
                 Ray<Float>{origin, distance, path_to_light * (1.0f / distance)},
                 Ray<Float>{origin, step.light.distance, direction}),
          wave.shadow_rays.data(), slot);
    push(wave.shadowed, fresh & useful, slot);
  }

  const BsdfSample next = sample(view.world.materials, vertex.bsdf, shading.wo, draws.lobe,
                                 draws.direction, shading.fold);
  const Mask passes = has(next.flags, kPassLobe);
  const Vec direction = select(passes, -vertex.wo, normalize(shading.basis.to_world(next.wi)));
  const Mask leaves = is_finite(dot(direction, direction)) & is_lit(next.weight) &
                      (passes | may_leave(view, vertex, direction));
  step.weight = only(leaves, next.weight);
  step.flags = next.flags;
  // Light sampling sees through what this passes, so MIS still refers to the scattering before.
  step.pdf = select(passes, path.pdf, select(has(next.flags, kDeltaLobe), kInfinity, next.pdf));
  step.lobe_pdf = next.lobe_pdf;
  step.rough_probability = next.rough_probability;
  step.medium = medium_toward(vertex, direction, path.medium);
  store(step, wave.steps.data(), slot);
  store(Ray<Float>{ray_origin(vertex, direction), kInfinity, direction}, wave.rays.data(), slot);
  store(any(passes) ? select(passes, load(wave.origins.data(), slot), receiver) : receiver,
        wave.origins.data(), slot);
}

}  // namespace

void scatter(const View& view, Wave& wave, const SlotList& slots, int depth) {
  if (!view.media.empty()) absorb(view, wave, slots);
  SlotList& sorted = wave.scattering;
  sort_by_model(wave, slots, depth + 1 >= view.world.scene.paths.max_bounces, sorted);
  draw_for(view, wave, sorted, depth);
  wave.shadowed.clear();
  for_each_chunk(sorted, [&](Int slot, Mask fresh) { scatter_chunk(view, wave, slot, fresh); });
}

}  // namespace delray::DELRAY_ISA
