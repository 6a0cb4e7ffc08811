#include "scene/mesh.h"

#include <algorithm>
#include <atomic>

#include "core/threads.h"

namespace delray {
namespace {

bool is_rounded_to(const Mesh& mesh, double step) {
  const auto fits = [&](double x) {
    // Some formats hold floats.
    return std::abs(x - step * std::rint(x / step)) <= 0x1p-23 * std::abs(x);
  };
  std::atomic<bool> all_fit = true;
  parallel_blocks(int(mesh.vertices.size()), kMeshBlock, [&](int begin, int end) {
    for (int i = begin; i < end && all_fit; ++i) {
      const Vec3d& point = mesh.vertices[i].position;
      if (!fits(point.x) || !fits(point.y) || !fits(point.z)) all_fit = false;
    }
  });
  return all_fit;
}

}  // namespace

MeshCorners::MeshCorners(const Mesh& mesh)
    : vertices_(mesh.vertices), is_corner_(vertices_.size()) {
  parallel_blocks(int(mesh.triangles.size()), kMeshBlock, [&](int begin, int end) {
    for (const Triangle& triangle : std::span(mesh.triangles).subspan(begin, end - begin)) {
      const auto at = [&](int i) { return mesh.vertices[triangle.vertices[i]].position; };
      const Vec3d area = cross(at(1) - at(0), at(2) - at(0));
      if (dot(area, area) == 0) continue;
      for (const int32_t vertex : triangle.vertices) {
        std::atomic_ref(is_corner_[vertex]).store(1, std::memory_order_relaxed);
      }
    }
  });
}

Box bounds(const MeshCorners& corners) {
  Box whole;
  for (const Box& part : corners.fold<Box>([](Box& box, Vec3d point) { box.include(point); })) {
    if (part.empty()) continue;
    whole.include(part.low);
    whole.include(part.high);
  }
  return whole;
}

double decimal_step(const Mesh& mesh) {
  if (is_rounded_to(mesh, 1e-3)) return 0;
  for (const double step : {1e-4, 1e-5, 1e-6}) {
    if (is_rounded_to(mesh, step)) return step;
  }
  return 0;
}

}  // namespace delray
