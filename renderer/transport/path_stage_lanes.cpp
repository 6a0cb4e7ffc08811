#include "shading/bsdf.h"
#include "transport/stages.h"

namespace delray::DELRAY_ISA {
namespace {

// Paths play roulette once they carry less than this fraction of what they started with.
constexpr float kRouletteFraction = 0.25f;

// Guides follow a path through mirrors and glass to the first surface with any spread.
void update_guides(const View& view, Wave& wave, Int slot, Path<Float>& path, const Color& seen) {
  const Mask wanted = has(path.flags, kWantsGuides);
  const Vertex<Float> vertex = load(wave.vertices.data(), slot);
  const Mask hit = !vertex.has_escaped();
  const Mask here = wanted & hit & !is_specular(vertex.bsdf);
  const Color albedo = path.throughput * guide_albedo(view.world.materials, vertex.bsdf);

  Guides<Float> guides = load(wave.guides.data(), slot);
  guides.emission += seen;
  guides.surface = select(has(path.flags, kUnscattered), vertex.surface, guides.surface);
  guides.depth = select(wanted, only(hit, guides.depth + vertex.distance), guides.depth);
  guides.albedo = select(here, min(albedo, Color::all(1.0f)), guides.albedo);
  guides.normal = select(here, vertex.normal, guides.normal);
  store(guides, wave.guides.data(), slot);

  // Error is judged relative to a pixel's brightness, so dark surfaces deserve as many bounces.
  path.roulette_scale =
      select(here, path.roulette_scale / max(largest(albedo), 0.1f), path.roulette_scale);
  path.flags = path.flags ^ flag_if(here, kWantsGuides);
}

}  // namespace

void collect(const View& view, Wave& wave, const SlotList& slots) {
  for_each_chunk(slots, [&](Int slot, Mask) {
    Path<Float> path = load(wave.paths.data(), slot);
    const Step<Float> step = load(wave.steps.data(), slot);
    const Emission<Float> emission = load(wave.emissions.data(), slot);
    const Color emitted = emission.radiance * mis_weight(path.pdf, emission.light_pdf);
    const Mask seen = has(path.flags, kUnscattered);
    path.radiance += path.throughput * (only(!seen, emitted) + step.response * step.light.incident);
    if (any(has(path.flags, kWantsGuides))) {
      update_guides(view, wave, slot, path, only(seen, path.throughput * emitted));
    }
    store(path, wave.paths.data(), slot);
  });
}

void play_roulette(Wave& wave, const SlotList& bases, int depth) {
  for_each_chunk(bases, [&](Int slot, Mask) {
    const Path<Float> path = load(wave.paths.data(), slot);
    const Color weight = load(wave.steps.data(), slot).weight;
    // Never zero: an offset path may carry light in a channel that the base has lost.
    const Float fraction = largest(path.throughput * path.roulette_scale * weight);
    const Float chance = depth == 0 ? 1.0f : clamp(fraction * (1 / kRouletteFraction), 0.1f, 1.0f);
    const Mask survives = is_lit(weight) & (load(wave.draws.data(), slot).roulette < chance);
    const auto slots = slot.values();
    const auto survival = only(survives, chance).values();
    for (int i = 0; i < kLanes; ++i) wave.survival[slots[i]] = survival[i];
  });
}

void advance(Wave& wave, SlotList& slots) {
  slots.keep_if([&](int32_t slot) {
    const Vec3f& weight = wave.steps[slot].weight;
    return std::min(wave.survival[wave.paths[slot].base], weight.x + weight.y + weight.z) > 0;
  });
  for_each_chunk(slots, [&](Int slot, Mask) {
    Path<Float> path = load(wave.paths.data(), slot);
    const Step<Float> step = load(wave.steps.data(), slot);
    path.throughput *= step.weight * (1.0f / gather(wave.survival.data(), path.base));
    path.medium = step.medium;
    path.pdf = step.pdf;
    path.lobe_pdf = step.lobe_pdf;
    path.flags = (path.flags & (flag_if(has(step.flags, kPassLobe), kUnscattered) | kWantsGuides)) |
                 flag_if(has(step.flags, kRoughLobe), kAfterRough);
    store(path, wave.paths.data(), slot);
  });
}

}  // namespace delray::DELRAY_ISA
