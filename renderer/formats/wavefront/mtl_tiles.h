#pragma once

#include "formats/wavefront/mtl.h"
#include "scene/mesh.h"

namespace delray {

// Some exporters name only the first tile of a UDIM set, as "skin.1001.png". Such a map becomes the
// whole set if its material's faces leave that tile, and every tile that they lie in has a file.
void find_unnamed_tiles(const Mesh& mesh, MtlMaterials& materials, FileFinder& finder);

}  // namespace delray
