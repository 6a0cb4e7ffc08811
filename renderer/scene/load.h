#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"
#include "scene/scene.h"

namespace delray {

// Reads a JSON scene. Each override, such as "camera.fov=40", changes the JSON before it is read.
Scene load_scene(const std::filesystem::path& path, const std::vector<std::string>& overrides,
                 const Notify& notify);

}  // namespace delray
