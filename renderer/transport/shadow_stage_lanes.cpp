#include "transport/stages.h"
#include "transport/vertex.h"

namespace delray::DELRAY_ISA {
namespace {

// What each crossing lets through.
std::vector<Vec3f> fractions_of(const View& view, const Wave& wave) {
  const Crossings& crossings = wave.crossings;
  const int count = int(crossings.hits.size());
  std::vector<Vec3f> fractions(count);
  for (int i = 0; i < count; i += kLanes) {
    const Int index = min(Int::iota(i), count - 1);
    const SurfacePoint<Float> point = load(crossings.points.data(), index);
    const Ray<Float> ray = load(wave.shadow_rays.data(), load(crossings.hits.data(), index).slot);
    const Color fraction = see_through_fraction(
        view.world.materials, load(view.world.surfaces.data(), point.surface).material, point.uv,
        dot(ray.direction, point.shading_normal), Mask::filled(true));
    const auto r = fraction.x.values(), g = fraction.y.values(), b = fraction.z.values();
    for (int j = 0; j < std::min(kLanes, count - i); ++j) fractions[i + j] = {r[j], g[j], b[j]};
  }
  return fractions;
}

// The faces of crossing `first`, and of those after it that lie in the same place.
void gather_faces(const View& view, const Crossings& crossings, size_t first,
                  const Vec3f& direction, std::vector<Face>& faces) {
  const std::vector<Body>& bodies = view.world.bodies.of_surface;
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

Vec3f absorbed(const View& view, const Vec3f& light, int medium, float distance) {
  if (medium == kNone) return light;
  const Color fraction = transmittance(view, medium, distance);
  return light * Vec3f{fraction.x.values()[0], fraction.y.values()[0], fraction.z.values()[0]};
}

}  // namespace

void cast_shadows(const View& view, Wave& wave, int depth) {
  view.world.accelerator.find_blockers(wave.shadowed.span(), wave.shadow_rays.data(),
                                       wave.blocked.data(), wave.crossings.hits);
  find_points(view.world, wave.shadow_rays.data(), wave.crossings);
  wave.rays_traced += wave.shadowed.size();

  // Each surface crossed counts as a bounce, as it does for a scattered ray.
  const PathSettings& settings = view.world.scene.paths;
  const auto counts = [&](int crossed) {
    return depth + 1 + crossed >= settings.min_bounces &&
           depth + 1 + crossed < settings.max_bounces;
  };
  constexpr uint8_t kCrosses = 2;
  const std::vector<Crossing<float>>& crossings = wave.crossings.hits;
  const std::vector<Vec3f> fractions = fractions_of(view, wave);
  std::vector<Face> faces;
  for (size_t i = 0; i < crossings.size();) {
    const int32_t slot = crossings[i].slot;
    Vec3f& light = wave.steps[slot].light.incident;
    int medium = wave.steps[slot].light_medium, crossed = 0, last_surface = kNone;
    float reached = 0;
    for (; i < crossings.size() && crossings[i].slot == slot; i += faces.size()) {
      const float distance = crossings[i].hit.distance;
      const Vec3f& direction = wave.shadow_rays[slot].direction;
      light = absorbed(view, light, medium, distance - reached);
      float gap = (distance - std::exchange(reached, distance)) *
                  std::abs(dot(direction, wave.crossings.points[i].geometric_normal));
      gather_faces(view, wave.crossings, i, direction, faces);
      for (const Face& face : std::span(faces).first(order_as_layers(view.world.bodies, faces))) {
        size_t own = i;
        while (crossings[own].hit.primitive != face.hit.primitive ||
               crossings[own].hit.instance != face.hit.instance) {
          ++own;
        }
        const bool again = std::exchange(last_surface, face.surface) == face.surface &&
                           gap < view.world.surfaces[face.surface].sheet_thickness;
        if (!again) light *= fractions[own];
        gap = 0;
        ++crossed;
      }
      const int beyond = stated_medium(view.world.scene, faces, true);
      if (beyond != kSameMedium) medium = beyond;
    }
    light = counts(crossed) ? absorbed(view, light, medium, wave.shadow_rays[slot].length - reached)
                            : Vec3f{};
    wave.blocked[slot] = kCrosses;
  }

  // By `blocked`; a table, because whether a ray is blocked can't be predicted.
  const std::array<float, 3> visibility = {counts(0) ? 1.0f : 0.0f, 0.0f, 1.0f};
  for (const int32_t slot : wave.shadowed) {
    Step<float>& step = wave.steps[slot];
    step.light.incident *= visibility[wave.blocked[slot]];
    if (step.light_medium != kNone && wave.blocked[slot] == 0) {
      step.light.incident =
          absorbed(view, step.light.incident, step.light_medium, wave.shadow_rays[slot].length);
    }
  }
}

}  // namespace delray::DELRAY_ISA
