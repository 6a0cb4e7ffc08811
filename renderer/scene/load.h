#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/error.h"
#include "scene/scene.h"

namespace delray {

// Parsers for the renderer's settings that later modules give a meaning. Each throws Error.
struct SettingChecks {
  std::function<void(const std::string&)> reconstruct, blur;
};

// Reads a JSON scene, or the starting scene of an OBJ model. Each override, such as
// "camera.fov=40", changes the JSON before it is read. One Error lists all of the problems.
Scene load_scene(const std::filesystem::path& path, const std::vector<std::string>& overrides,
                 const Notify& notify, const SettingChecks& checks = {});

// The JSON text of a model's starting scene, for a file that will lie in `folder`.
std::string describe_model(const std::filesystem::path& model, const std::filesystem::path& folder,
                           const Notify& notify);

}  // namespace delray
