#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/vector.h"

namespace delray {

struct Patch {
  std::array<Vec3d, 3> corners;
  double thickness;  // on each side of its plane
};

// Calls visit(i, j) once for each pair of patches that lie in one plane and share more than a rim.
void for_each_overlap(const std::vector<Patch>& patches,
                      const std::function<void(int, int)>& visit);

}  // namespace delray
