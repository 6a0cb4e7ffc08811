#pragma once

#include <memory>
#include <mutex>

#include "scene/extent.h"
#include "world/first_hits.h"

namespace delray {

// The worlds of one blueprint, for any number of cameras and threads.
//
// A world has single precision about its origin, so it is coarse far from there. The first serves
// every camera for which that loses only a few bits. Any other gets a world about a point near it.
// That point depends on the camera alone, so a picture does not depend on those taken before it.
class Worlds {
 public:
  // The blueprint must outlive this. `first` was assembled from it.
  Worlds(const Blueprint& blueprint, Scene first);

  std::shared_ptr<const World> for_camera(Vec3d position) const;

  const Extent& extent() const { return extent_; }
  // Directions may have any length but 0. Throws UsageError for a ray that is not finite.
  std::vector<SceneHit> intersect(std::vector<SceneRay> rays) const;

 private:
  // The last that was asked for.
  using Kept = std::shared_ptr<const World>;
  std::shared_ptr<const World> about(Vec3d origin, Kept& kept) const;

  const Blueprint& blueprint_;
  const Extent extent_;
  const std::shared_ptr<const World> first_;
  const double first_reach_;

  mutable std::mutex mutex_;
  mutable Kept for_cameras_, for_rays_;
};

}  // namespace delray
