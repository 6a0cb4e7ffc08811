#pragma once

#include <memory>
#include <vector>

#include "scene/shot.h"
#include "world/world.h"

namespace delray {

// A world as one camera sees it: all that the tracer needs, and that does not survive a move.
struct View {
  View(std::shared_ptr<const World> seen, Shot taken);

  const std::shared_ptr<const World> owner;
  const World& world;
  const Shot shot;

  const Camera camera;              // in the world's coordinates
  const std::vector<float> filter;  // its quantiles
  std::vector<Vec3f> media;         // the scene's, and the camera's if that is another
  int medium = kNone;               // the camera's
  const Enclosure enclosure;        // the solids that the camera is in
  SkyGuide sky_guide;
};

}  // namespace delray
