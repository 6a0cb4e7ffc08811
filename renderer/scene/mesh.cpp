#include "scene/mesh.h"

#include <algorithm>

namespace delray {

Box bounds(const Mesh& mesh) {
  Box box;
  for_each_corner(mesh, [&](Vec3d point) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], point[axis]);
      box.high[axis] = std::max(box.high[axis], point[axis]);
    }
  });
  return box;
}

}  // namespace delray
