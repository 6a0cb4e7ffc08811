#pragma once

#include "scene/scene.h"
#include "scene/shot.h"

namespace delray {

// How far from the origin the shapes reach, along the axis where that is most.
struct Reach {
  double least = 0, most = 0;  // of the nearest shape and of the farthest; 0 with no shapes
};

Reach reach_of(const Scene& scene);

// Intersecting a triangle multiplies three lengths, which overflows above about 10^12 and vanishes
// below 10^-12. A scene that is far from size 1 is therefore scaled by a power of two, which loses
// no digit, and Scene::unit records that.
void choose_unit(Scene& scene);

// These two go from the coordinates of the scene's file to its own.
Camera camera_in(const Scene& scene, const Shot& shot);
Vec3f absorption_in(const Scene& scene, Vec3f absorption);

}  // namespace delray
