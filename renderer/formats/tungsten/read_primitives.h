#pragma once

#include "formats/common/reading.h"
#include "formats/tungsten/read_materials.h"

namespace delray {

Pivots find_pivots(const Value& primitives);

// Reads the scene's geometry and lights, and loads all files that have been requested.
void read_primitives(const Value& list, const Pivots& pivots, MaterialReader& materials,
                     Reading& reading);

}  // namespace delray
