#include "shading/bsdf.h"
#include "transport/stages.h"

namespace delray::DELRAY_ISA {
namespace {

// Paths play roulette once they carry less than this share of what they started with.
constexpr float kRouletteShare = 0.25f;

// Guides follow a path through mirrors and glass to the first surface with any spread.
void update_guides(const World& world, Batch& batch, Int slot, Path<Float>& path,
                   const Color& seen) {
  const Mask wanted = has(path.flags, kWantsGuides);
  const Vertex<Float> vertex = load(batch.vertices.data(), slot);
  const Mask hit = vertex.surface != kNone;
  const Mask here = wanted & hit & !is_specular(vertex.bsdf);
  const Color albedo = path.throughput * guide_albedo(world.materials, vertex.bsdf);

  Guides<Float> guides = load(batch.guides.data(), slot);
  guides.emission += seen;
  guides.surface = select(has(path.flags, kUnscattered), vertex.surface, guides.surface);
  guides.depth = select(wanted, only(hit, guides.depth + vertex.distance), guides.depth);
  guides.albedo = select(here, min(albedo, Color::all(1.0f)), guides.albedo);
  guides.normal = select(here, vertex.normal, guides.normal);
  store(guides, batch.guides.data(), slot);

  // Error is judged relative to a pixel's brightness, so dark surfaces deserve as many bounces.
  path.worth = select(here, path.worth / max(largest(albedo), 0.1f), path.worth);
  path.flags = path.flags ^ flag_if(here, kWantsGuides);
}

}  // namespace

void collect(const World& world, Batch& batch, const SlotList& slots) {
  for_each_chunk(slots, [&](Int slot, Mask) {
    Path<Float> path = load(batch.paths.data(), slot);
    const Step<Float> step = load(batch.steps.data(), slot);
    const Emission<Float> emission = load(batch.emissions.data(), slot);
    const Color emitted = emission.radiance * mis_weight(path.pdf, emission.light_pdf);
    const Mask seen = has(path.flags, kUnscattered);
    path.radiance += path.throughput * (only(!seen, emitted) + step.response * step.light.incident);
    if (any(has(path.flags, kWantsGuides))) {
      update_guides(world, batch, slot, path, only(seen, path.throughput * emitted));
    }
    store(path, batch.paths.data(), slot);
  });
}

void play_roulette(Batch& batch, const SlotList& bases, int depth) {
  for_each_chunk(bases, [&](Int slot, Mask) {
    const Path<Float> path = load(batch.paths.data(), slot);
    const Color weight = load(batch.steps.data(), slot).weight;
    // Never zero: an offset path may carry light in a channel that the base has lost.
    const Float share = largest(path.throughput * path.worth * weight);
    const Float chance = depth == 0 ? 1.0f : clamp(share * (1 / kRouletteShare), 0.1f, 1.0f);
    const Mask survives = is_lit(weight) & (load(batch.draws.data(), slot).roulette < chance);
    const auto slots = slot.values();
    const auto survival = only(survives, chance).values();
    for (int i = 0; i < kLanes; ++i) batch.survival[slots[i]] = survival[i];
  });
}

void advance(Batch& batch, SlotList& slots) {
  slots.keep_if([&](int32_t slot) {
    const Vec3f& weight = batch.steps[slot].weight;
    return std::min(batch.survival[batch.paths[slot].base], weight.x + weight.y + weight.z) > 0;
  });
  for_each_chunk(slots, [&](Int slot, Mask) {
    Path<Float> path = load(batch.paths.data(), slot);
    const Step<Float> step = load(batch.steps.data(), slot);
    path.throughput *= step.weight * (1.0f / gather(batch.survival.data(), path.base));
    path.medium = step.medium;
    path.pdf = step.pdf;
    path.lobe_pdf = step.lobe_pdf;
    path.flags = (path.flags & (flag_if(has(step.flags, kPassLobe), kUnscattered) | kWantsGuides)) |
                 flag_if(has(step.flags, kRoughLobe), kAfterRough);
    store(path, batch.paths.data(), slot);
  });
}

}  // namespace delray::DELRAY_ISA
