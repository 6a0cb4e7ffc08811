#pragma once

#include <cmath>
#include <span>

#include "core/dispatch.h"
#include "world/world.h"

namespace delray {

// These two are in the coordinates of the scene's file.
struct SceneRay {
  Vec3d origin, direction;  // the direction is of unit length
};

struct SceneHit {
  double distance = HUGE_VAL;
  Vec3d position = Vec3d::all(NAN);
  Vec3d normal = Vec3d::all(NAN);  // geometric, on the side that the ray came from
  int object = kNone;              // index into Scene::object_names; none for a miss
};

// The first surface on each ray, be it opaque or not. No shape may lie further than `radius` from
// `center`.
DELRAY_KERNEL(std::vector<SceneHit> first_hits(const World& world, std::span<const SceneRay> rays,
                                               Vec3d center, double radius));

}  // namespace delray
