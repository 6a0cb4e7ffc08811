#pragma once

#include <filesystem>
#include <memory>

#include "formats/common/reading.h"

namespace delray {

// A whole scene around the mesh from the file `model`: its materials, a camera that frames it, and
// a light if it has none. Files are named from `folder`. `adapt` frames it anew for a wider
// picture.
ShotDocument starting_scene(const std::shared_ptr<const Mesh>& mesh,
                            const std::filesystem::path& model, const std::filesystem::path& folder,
                            FileFinder& finder, const Notify& notify);

}  // namespace delray
