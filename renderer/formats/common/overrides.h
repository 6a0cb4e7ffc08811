#pragma once

#include <string>

#include "formats/common/json.h"

namespace delray {

// Applies "PATH=VALUE". PATH is keys joined by dots; a list's item goes by its number or its
// "name". VALUE is JSON, or else plain text.
void apply_override(Json& root, const std::string& assignment);

// Whether it changes the camera or the renderer, and so leaves the scene itself as it is.
bool changes_only_shot(const std::string& assignment);

}  // namespace delray
