#include "scene/surface_point.h"
#include "transport/stages.h"
#include "transport/vertex.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kSameMedium = -2;

// What one crossing does to a shadow ray.
template <class F>
struct Passage {
  Vec3<F> share;
  IntOf<F> medium;  // beyond it
  IntOf<F> surface;
  F thickness;
};

std::vector<Passage<float>> passages_of(const World& world, const Batch& batch) {
  const int count = int(batch.crossings.size());
  std::vector<Passage<float>> passages(count);
  for (int i = 0; i < count; i += kLanes) {
    const Int index = min(Int::iota(i), count - 1);
    const Crossing<Float> crossing = load(batch.crossings.data(), index);
    const Ray<Float> ray = load(batch.shadow_rays.data(), crossing.slot);
    const SurfacePoint<Float> point = surface_point(world, ray, crossing.hit);
    const Passage<Float> passage{
        see_through_share(world.materials, load(world.finishes.data(), point.surface).material,
                          point.uv, dot(ray.direction, point.shading_normal), Mask::filled(true)),
        medium_toward(world, point.surface, point.geometric_normal, ray.direction, kSameMedium),
        point.surface, sheet_thickness(point.position)};
    store(passage, passages.data(), index);
  }
  return passages;
}

Vec3f absorbed(const World& world, const Vec3f& light, int medium, float distance) {
  if (medium == kNone) return light;
  const Color share = transmittance(world, medium, distance);
  return light * Vec3f{share.x.values()[0], share.y.values()[0], share.z.values()[0]};
}

}  // namespace

void cast_shadows(const World& world, Batch& batch, int depth) {
  world.accelerator.find_blockers(batch.shadowed.span(), batch.shadow_rays.data(),
                                  batch.blocked.data(), batch.crossings);
  batch.rays_traced += batch.shadowed.size();

  // Each surface crossed counts as a bounce, as it does for a scattered ray.
  const PathSettings& settings = world.scene.paths;
  const auto counts = [&](int crossed) {
    return depth + 1 + crossed >= settings.min_bounces &&
           depth + 1 + crossed < settings.max_bounces;
  };
  constexpr uint8_t kCrosses = 2;
  const std::vector<Passage<float>> passages = passages_of(world, batch);
  for (size_t i = 0; i < passages.size();) {
    const int32_t slot = batch.crossings[i].slot;
    Vec3f& light = batch.steps[slot].light.incident;
    int medium = batch.steps[slot].light_medium, crossed = 0;
    float reached = 0;
    for (; i < passages.size() && batch.crossings[i].slot == slot; ++i, ++crossed) {
      const float distance = batch.crossings[i].hit.distance;
      light = absorbed(world, light, medium, distance - reached);
      const bool again = crossed > 0 && passages[i].surface == passages[i - 1].surface &&
                         distance - reached < passages[i].thickness;
      if (!again) light *= passages[i].share;
      reached = distance;
      if (passages[i].medium != kSameMedium) medium = passages[i].medium;
    }
    light = counts(crossed)
                ? absorbed(world, light, medium, batch.shadow_rays[slot].length - reached)
                : Vec3f{};
    batch.blocked[slot] = kCrosses;
  }

  // By `blocked`; a table, because whether a ray is blocked can't be predicted.
  const std::array<float, 3> visibility = {counts(0) ? 1.0f : 0.0f, 0.0f, 1.0f};
  for (const int32_t slot : batch.shadowed) {
    Step<float>& step = batch.steps[slot];
    step.light.incident *= visibility[batch.blocked[slot]];
    if (step.light_medium != kNone && batch.blocked[slot] == 0) {
      step.light.incident =
          absorbed(world, step.light.incident, step.light_medium, batch.shadow_rays[slot].length);
    }
  }
}

}  // namespace delray::DELRAY_ISA
