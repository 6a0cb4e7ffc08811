#include "transport/stages.h"
#include "transport/vertex.h"

namespace delray::DELRAY_ISA {
namespace {

// What each crossing lets through.
std::vector<Vec3f> shares_of(const World& world, const Batch& batch) {
  const Crossings& crossings = batch.crossings;
  const int count = int(crossings.hits.size());
  std::vector<Vec3f> shares(count);
  for (int i = 0; i < count; i += kLanes) {
    const Int index = min(Int::iota(i), count - 1);
    const SurfacePoint<Float> point = load(crossings.points.data(), index);
    const Ray<Float> ray = load(batch.shadow_rays.data(), load(crossings.hits.data(), index).slot);
    const Color share =
        see_through_share(world.materials, load(world.finishes.data(), point.surface).material,
                          point.uv, dot(ray.direction, point.shading_normal), Mask::filled(true));
    const auto r = share.x.values(), g = share.y.values(), b = share.z.values();
    for (int j = 0; j < std::min(kLanes, count - i); ++j) shares[i + j] = {r[j], g[j], b[j]};
  }
  return shares;
}

// The faces of crossing `first`, and of those after it that lie in the same place.
void gather_faces(const World& world, const Crossings& crossings, size_t first,
                  const Vec3f& direction, std::vector<Face>& faces) {
  const std::vector<Body>& bodies = world.bodies.of_surface;
  const SurfacePoint<float>& own = crossings.points[first];
  faces.clear();
  for (size_t i = first; i < crossings.hits.size(); ++i) {
    const SurfacePoint<float>& other = crossings.points[i];
    if (crossings.hits[i].slot != crossings.hits[first].slot ||
        (i > first && !is_in_contact(bodies, own, other))) {
      return;
    }
    faces.push_back(face_of(crossings.hits[i].hit, other, direction));
  }
}

Vec3f absorbed(const World& world, const Vec3f& light, int medium, float distance) {
  if (medium == kNone) return light;
  const Color share = transmittance(world, medium, distance);
  return light * Vec3f{share.x.values()[0], share.y.values()[0], share.z.values()[0]};
}

}  // namespace

void cast_shadows(const World& world, Batch& batch, int depth) {
  world.accelerator.find_blockers(batch.shadowed.span(), batch.shadow_rays.data(),
                                  batch.blocked.data(), batch.crossings.hits);
  find_points(world, batch.shadow_rays.data(), batch.crossings);
  batch.rays_traced += batch.shadowed.size();

  // Each surface crossed counts as a bounce, as it does for a scattered ray.
  const PathSettings& settings = world.scene.paths;
  const auto counts = [&](int crossed) {
    return depth + 1 + crossed >= settings.min_bounces &&
           depth + 1 + crossed < settings.max_bounces;
  };
  constexpr uint8_t kCrosses = 2;
  const std::vector<Crossing<float>>& crossings = batch.crossings.hits;
  const std::vector<Vec3f> shares = shares_of(world, batch);
  std::vector<Face> faces;
  for (size_t i = 0; i < crossings.size();) {
    const int32_t slot = crossings[i].slot;
    Vec3f& light = batch.steps[slot].light.incident;
    int medium = batch.steps[slot].light_medium, crossed = 0, last_surface = kNone;
    float reached = 0;
    for (; i < crossings.size() && crossings[i].slot == slot; i += faces.size()) {
      const float distance = crossings[i].hit.distance;
      const Vec3f& direction = batch.shadow_rays[slot].direction;
      light = absorbed(world, light, medium, distance - reached);
      float gap = (distance - std::exchange(reached, distance)) *
                  std::abs(dot(direction, batch.crossings.points[i].geometric_normal));
      gather_faces(world, batch.crossings, i, direction, faces);
      for (const Face& face : std::span(faces).first(order_as_layers(world.bodies, faces))) {
        size_t own = i;
        while (crossings[own].hit.primitive != face.hit.primitive ||
               crossings[own].hit.instance != face.hit.instance) {
          ++own;
        }
        const bool again = std::exchange(last_surface, face.surface) == face.surface &&
                           gap < world.finishes[face.surface].sheet_thickness;
        if (!again) light *= shares[own];
        gap = 0;
        ++crossed;
      }
      const int beyond = stated_medium(world.scene, faces, true);
      if (beyond != kSameMedium) medium = beyond;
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
