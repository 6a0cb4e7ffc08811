#pragma once

#include "scene/scene.h"

namespace delray {

// What tells how rare, and how bright, a scene's fireflies can be.
struct RareLight {
  // The greatest radiance of a light that a path can hit, and so the most that it is likely to
  // carry.
  double brightest = 0;
  // Whether there is smooth glass or metal. Paths find the light that comes by way of it only by
  // chance.
  bool has_caustics = false;
};

RareLight rare_light_of(const Scene& scene);

}  // namespace delray
