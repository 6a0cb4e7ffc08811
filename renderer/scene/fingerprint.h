#pragma once

#include <string>

#include "scene/blueprint.h"

namespace delray {

// A digest of all in the blueprint that decides the picture, wherever it came from.
std::string fingerprint(const Blueprint& blueprint);

}  // namespace delray
