#pragma once

#include "scene/scene.h"

namespace delray {

// How far from the camera the shapes reach, along the axis where that is most.
struct Reach {
  double least = 0, most = 0;  // of the nearest shape and of the farthest; 0 with no shapes

  // Whether single precision can trace this in the scene's own unit of length.
  bool is_traceable() const;
};

Reach reach_of(const Scene& scene);

// Intersecting a triangle multiplies three lengths, which overflows above about 10^12 and vanishes
// below 10^-12. A scene that is far from size 1 is therefore scaled by a power of two, which loses
// no digit, and Scene::unit records that.
void choose_unit(Scene& scene, const Reach& reach);

}  // namespace delray
