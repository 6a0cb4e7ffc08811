#pragma once

#include <filesystem>
#include <vector>

#include "core/error.h"
#include "formats/common/json.h"
#include "formats/common/paths.h"
#include "scene/mesh.h"

namespace delray {

// The MTL materials and vertex colours of the OBJ file at `model`, in the scene format: for each of
// the mesh's materials, an object with a "bsdf" and perhaps an "emission". Files are named from
// `folder`.
std::vector<Json> translate_mtl(const Mesh& mesh, const std::filesystem::path& model,
                                const std::filesystem::path& folder, FileFinder& finder,
                                const Notify& notify);

}  // namespace delray
