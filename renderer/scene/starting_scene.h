#pragma once

#include <filesystem>

#include "core/error.h"
#include "scene/json.h"
#include "scene/mesh.h"
#include "scene/paths.h"

namespace delray {

// A scene around the mesh from the file `model`: its materials, a camera that frames it, and a
// light if it has none. Files are named from `folder`.
Json starting_scene(const Mesh& mesh, const std::filesystem::path& model,
                    const std::filesystem::path& folder, FileFinder& finder, const Notify& notify);

}  // namespace delray
