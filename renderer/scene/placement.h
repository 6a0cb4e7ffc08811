#pragma once

#include <vector>

#include "scene/blueprint.h"

namespace delray {

// Gives the scene the vertices, as seen from its origin, and the triangles that have an area. A
// mesh that is used many times is stored once, with an instance for each use. Returns the area of
// each placement; that of an instance is 0.
std::vector<double> place_meshes(std::vector<Placement> placements, Scene& scene, Report& report);

void report_too_far(const Place& place, Report& report);

}  // namespace delray
