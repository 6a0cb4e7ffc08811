// Tungsten's mesh file: a 64-bit count and that many vertices, then the same for triangles.

#include <bit>
#include <cmath>
#include <cstring>

#include "core/allowance.h"
#include "core/error.h"
#include "formats/common/format_table.h"
#include "scene/limits.h"

namespace delray {
namespace {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(MeshVertex<float>) == 32 && sizeof(Triangle) == 16, "the file's own layout");

template <class T>
T take(std::string_view& bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  bytes.remove_prefix(sizeof(T));
  return value;
}

size_t take_count(std::string_view& bytes, size_t item_size, const char* items,
                  const std::string& source) {
  if (bytes.size() < sizeof(uint64_t)) throw Error("{}: the file is cut short", source);
  const auto count = take<uint64_t>(bytes);
  if (count > bytes.size() / item_size) {
    throw Error("{}: the file claims {} {}, more than it holds", source, count, items);
  }
  if (count > limits::kMeshElements) {
    throw Error("{}: {} {} are over the limit of {}", source, count, items, limits::kMeshElements);
  }
  return count;
}

bool is_finite(Vec3f v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

}  // namespace

Mesh parse_wo3(std::string_view bytes, const std::string& source) {
  Mesh mesh;
  const size_t vertex_count = take_count(bytes, sizeof(MeshVertex<float>), "vertices", source);
  require_memory(
      double(bytes.size() + vertex_count * (sizeof(Mesh::Vertex) - sizeof(MeshVertex<float>))),
      "reading " + source);
  mesh.vertices.reserve(vertex_count);
  for (size_t i = 0; i < vertex_count; ++i) {
    auto [position, normal, uv] = take<MeshVertex<float>>(bytes);
    if (!is_finite(position)) throw Error("{}: vertex {} is not finite", source, i);
    if (!is_finite(normal)) normal = {};
    if (!is_finite({uv.x, uv.y, 0})) uv = {};
    mesh.has_normals |= dot(normal, normal) > 0;
    mesh.vertices.push_back({Vec3d::from(position), normal, uv});
  }
  const size_t triangle_count = take_count(bytes, sizeof(Triangle), "triangles", source);
  mesh.triangles.reserve(triangle_count);
  for (size_t i = 0; i < triangle_count; ++i) {
    const auto triangle = take<Triangle>(bytes);
    for (const uint32_t vertex : triangle.vertices) {
      if (vertex < vertex_count) continue;
      throw Error("{}: triangle {} uses vertex {}, of {}", source, i, vertex, vertex_count);
    }
    mesh.triangles.push_back(triangle);
  }
  return mesh;
}

}  // namespace delray
