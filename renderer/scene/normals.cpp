#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/memory.h"
#include "scene/mesh.h"
#include "scene/transform.h"

namespace delray {
namespace {

struct Corner {
  int32_t vertex, triangle, which;
};

// Bounds the work at a point where thousands of faces meet.
constexpr ptrdiff_t kMostNeighbours = 256;

// Gives each of the corners at one point the area-weighted normal of the faces there that are
// within the crease angle of its own.
void smooth_point(const Mesh& mesh, std::span<const Corner> corners,
                  const std::vector<Vec3d>& areas, Mesh& result) {
  const double cos_crease = std::cos(radians(27));
  const ptrdiff_t count = std::ssize(corners);
  for (ptrdiff_t i = 0; i < count; ++i) {
    const Vec3d own = unit_or_zero(areas[corners[i].triangle]);
    Vec3d sum{};
    const ptrdiff_t end = std::min(count, i + kMostNeighbours);
    for (ptrdiff_t j = std::max<ptrdiff_t>(0, i - kMostNeighbours); j < end; ++j) {
      const Vec3d& area = areas[corners[j].triangle];
      if (dot(own, area) >= cos_crease * length(area)) sum += area;
    }
    Mesh::Vertex vertex = mesh.vertices[corners[i].vertex];
    vertex.normal = Vec3f::from(unit_or_zero(sum));
    const bool repeats = i > 0 && corners[i - 1].vertex == corners[i].vertex &&
                         length(result.vertices.back().normal - vertex.normal) == 0;
    if (!repeats) {
      result.vertices.push_back(vertex);
      if (!mesh.colors.empty()) result.colors.push_back(mesh.colors[corners[i].vertex]);
    }
    result.triangles[corners[i].triangle].vertices[corners[i].which] = result.vertices.size() - 1;
  }
}

auto point_of(const Mesh& mesh, int32_t vertex) {
  const Vec3d& p = mesh.vertices[vertex].position;
  return std::tuple(p.x, p.y, p.z);
}

// By position rather than by index, so that seams in the uv map don't show; then by vertex and by
// triangle. Only the vertices are sorted, which are six times fewer.
std::vector<Corner> corners_by_point(const Mesh& mesh) {
  std::vector<int32_t> order(mesh.vertices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int32_t vertex) { return point_of(mesh, vertex); });
  std::vector<size_t> next(order.size());  // place for a corner of each vertex
  for (const Triangle& triangle : mesh.triangles) {
    for (const int32_t vertex : triangle.vertices) ++next[vertex];
  }
  size_t count = 0;
  for (const int32_t vertex : order) {
    const size_t own = std::exchange(next[vertex], count);
    count += own;
  }
  std::vector<Corner> corners = vector_in_huge_pages<Corner>(count);
  for (int32_t triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
    for (int which = 0; which < 3; ++which) {
      const int32_t vertex = mesh.triangles[triangle].vertices[which];
      corners[next[vertex]++] = {vertex, triangle, which};
    }
  }
  return corners;
}

}  // namespace

Mesh with_computed_normals(const Mesh& mesh) {
  const std::vector<Corner> corners = corners_by_point(mesh);
  std::vector<Vec3d> areas;
  areas.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    const auto at = [&](int which) { return mesh.vertices[triangle.vertices[which]].position; };
    areas.push_back(cross(at(1) - at(0), at(2) - at(0)));
  }
  const auto point = [&](const Corner& corner) { return point_of(mesh, corner.vertex); };

  Mesh result = mesh;
  result.vertices.clear();
  result.colors.clear();
  result.has_normals = true;
  for (auto begin = corners.begin(); begin != corners.end();) {
    const auto end = std::find_if(begin, corners.end(),
                                  [&](const Corner& c) { return point(c) != point(*begin); });
    smooth_point(mesh, {begin, end}, areas, result);
    begin = end;
  }
  return result;
}

}  // namespace delray
