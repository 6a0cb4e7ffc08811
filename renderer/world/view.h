#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "scene/shot.h"
#include "world/world.h"

namespace delray {

// A world as one camera sees it: all that the tracer needs, and that does not survive a move.
class View {
 public:
  View(std::shared_ptr<const World> seen, Shot taken);

  // The guide that the samples of this index use. The first call that needs the full one makes it,
  // and must not come from a parallel loop.
  const SkyGuide& sky_guide(int64_t sample) const;

  const World& world;
  const Shot shot;

  const Camera camera;              // in the world's coordinates
  const std::vector<float> filter;  // its quantiles
  std::vector<Vec3f> media;         // the scene's, and the camera's if that is another
  int medium = kNone;               // the camera's
  const Enclosure enclosure;        // the solids that the camera is in
  // The first samples of a small picture use a quick guide, since the full one would take longer
  // than they do.
  const int64_t quick_samples;

 private:
  const std::shared_ptr<const World> owner_;
  SkyGuide first_guide_;
  mutable SkyGuide later_guide_;
  mutable std::once_flag surveyed_;
};

}  // namespace delray
