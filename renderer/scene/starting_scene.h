#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"
#include "scene/json.h"
#include "scene/mesh.h"
#include "scene/paths.h"

namespace delray {

// A scene around the mesh from the file `model`: its materials, a camera that frames it, and a
// light if it has none. Files are named from `folder`. The camera suits the resolution that the
// `overrides` ask for; they are not applied.
Json starting_scene(const Mesh& mesh, const std::filesystem::path& model,
                    const std::filesystem::path& folder, const std::vector<std::string>& overrides,
                    FileFinder& finder, const Notify& notify);

}  // namespace delray
