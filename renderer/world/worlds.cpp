#include "world/worlds.h"

#include <cmath>

#include "scene/limits.h"
#include "scene/units.h"

namespace delray {
namespace {

// How many times coarser than it could be a world may show what is nearest to the camera.
constexpr double kMostLoss = 64;
// From further away than this many times its reach, rays are too coarse for a world's tolerances.
constexpr double kMostReaches = 16;

// The nearest point of a grid whose cells are 4 to 16 times the length.
Vec3d snapped(Vec3d point, double length) {
  const double cell = std::exp2(2 * std::ceil(std::log2(length) / 2) + 2);
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::round(point[axis] / cell) * cell;
  return point;
}

}  // namespace

Worlds::Worlds(const Blueprint& blueprint, Scene first)
    : blueprint_(blueprint),
      extent_(blueprint),
      first_(std::make_shared<World>(std::move(first))),
      first_reach_(reach_of(first_->scene).most * first_->scene.unit) {}

std::shared_ptr<const World> Worlds::for_camera(Vec3d position) const {
  const double moved = length(position - first_->scene.origin);
  const double nearest = extent_.nearest_reach(position, moved / kMostLoss);
  if (nearest < moved / kMostLoss) return about(snapped(position, nearest), for_cameras_);
  return moved <= kMostReaches * first_reach_ ? first_ : about(position, for_cameras_);
}

std::vector<SceneHit> Worlds::intersect(std::vector<SceneRay> rays) const {
  for (size_t i = 0; i < rays.size(); ++i) {
    rays[i].direction = unit_or_zero(rays[i].direction);
    if (is_in_range(rays[i].origin) && length(rays[i].direction) > 0) continue;
    throw UsageError("ray {} needs an origin within {:g}, and a finite direction that is not zero",
                     i, limits::kMagnitude);
  }
  const Box& bounds = extent_.bounds();
  if (bounds.empty()) return std::vector<SceneHit>(rays.size());
  const Vec3d center = (bounds.low + bounds.high) / 2.0;
  const double radius = length(bounds.high - center);
  const bool is_near = length(center - first_->scene.origin) <= kMostLoss * radius;
  return DELRAY_DISPATCH(first_hits)(is_near ? *first_ : *about(center, for_rays_), rays, center,
                                     radius);
}

std::shared_ptr<const World> Worlds::about(Vec3d origin, Kept& kept) const {
  {
    const std::scoped_lock lock(mutex_);
    if (kept && length(kept->scene.origin - origin) == 0) return kept;
    kept = nullptr;
  }
  // Built without the lock, since a thread that waits for tasks may take up another's.
  Report report({});
  Scene scene = assemble(blueprint_, origin, report);
  report.throw_problems();
  auto world = std::make_shared<const World>(std::move(scene));
  const std::scoped_lock lock(mutex_);
  return kept = std::move(world);
}

}  // namespace delray
