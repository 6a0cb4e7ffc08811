#pragma once

#include <map>
#include <string>

#include "scene/load.h"
#include "scene/read_materials.h"
#include "scene/transform.h"

namespace delray {

// The transforms of the primitives that have names.
using Pivots = std::map<std::string, Transform>;
Pivots find_pivots(const Value& primitives);

// Returns the camera's position in the file's coordinates.
Vec3d read_camera(const Value& value, const Pivots& pivots, MaterialReader& materials,
                  Scene& scene);

PathSettings read_integrator(const Value& value);

void read_renderer(const Value& value, const SettingChecks& checks, RenderDefaults& defaults);

}  // namespace delray
