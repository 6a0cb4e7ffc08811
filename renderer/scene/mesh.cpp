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

double decimal_step(const Mesh& mesh) {
  const auto is_rounded_to = [&](double step) {
    return std::ranges::all_of(mesh.vertices, [&](const Mesh::Vertex& vertex) {
      const auto fits = [&](double x) {
        // Some formats hold floats.
        return std::abs(x - step * std::nearbyint(x / step)) <= 0x1p-23 * std::abs(x);
      };
      return fits(vertex.position.x) && fits(vertex.position.y) && fits(vertex.position.z);
    });
  };
  if (is_rounded_to(1e-3)) return 0;
  for (const double step : {1e-4, 1e-5, 1e-6}) {
    if (is_rounded_to(step)) return step;
  }
  return 0;
}

}  // namespace delray
