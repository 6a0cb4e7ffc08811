#pragma once

#include "formats/common/reading.h"

namespace delray {

// Reads a scene that has been parsed, or that another reader has written.
ShotDocument read_json_scene(Json root, Reading& reading);

}  // namespace delray
