#pragma once

#include "scene/read_settings.h"

namespace delray {

// Reads the scene's geometry and lights, loads all files that have been requested, and moves
// everything so that `camera` is at the origin.
void read_primitives(const Value& list, const Pivots& pivots, Vec3d camera,
                     MaterialReader& materials, Assets& assets, Report& report, Scene& scene);

}  // namespace delray
