#include <algorithm>

#include "core/threads.h"
#include "world/first_hits.h"
#include "world/neighbours.h"

namespace delray::DELRAY_ISA {

std::vector<SceneHit> first_hits(const World& world, std::span<const SceneRay> rays, Vec3d center,
                                 double radius) {
  const Scene& scene = world.scene;
  const double unit = scene.unit;
  std::vector<SceneHit> results(rays.size());
  parallel_blocks(int(rays.size()), 1024, [&](int begin, int end) {
    std::vector<Ray<float>> near(end - begin);
    std::vector<double> leads(near.size());
    std::vector<int32_t> slots;
    for (int slot = 0; slot < end - begin; ++slot) {
      // A ray from afar is brought near in double precision.
      const auto& [origin, direction] = rays[begin + slot];
      leads[slot] = std::max(dot(center - origin, direction) - 2 * radius, 0.0);
      const Vec3d start = origin + direction * leads[slot];
      if (!(length(start - center) <= 3 * radius)) continue;
      near[slot] = {Vec3f::from((start - scene.origin) / unit), kInfinity, Vec3f::from(direction)};
      slots.push_back(slot);
    }
    std::vector<Hit<float>> hits(near.size());
    world.accelerator.intersect(slots, near.data(), Coherence::none, hits.data());
    Crossings found;
    for (const int32_t slot : slots) {
      if (hits[slot].primitive != kNone) found.hits.push_back({slot, hits[slot]});
    }
    find_points(world, near.data(), found);
    for (size_t i = 0; i < found.hits.size(); ++i) {
      const auto& [slot, hit] = found.hits[i];
      const SurfacePoint<float>& point = found.points[i];
      const Vec3d normal = Vec3d::from(point.geometric_normal);
      results[begin + slot] = {leads[slot] + hit.distance * unit,
                               scene.origin + Vec3d::from(point.position) * unit,
                               dot(normal, rays[begin + slot].direction) < 0 ? normal : -normal,
                               scene.surfaces[point.surface].object};
    }
  });
  return results;
}

}  // namespace delray::DELRAY_ISA
