#pragma once

// A two-sided export has every face twice, back to back. A glass that was written so would be
// entered and left at once, and vanish.

#include <span>
#include <vector>

#include "scene/scene.h"

namespace delray {

// Of the triangles of one glass: the inward copies in each closed shell whose faces are all
// doubled.
std::vector<int> find_spare_copies(const Scene& scene, std::span<const int> triangles);

}  // namespace delray
