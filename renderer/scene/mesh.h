#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "core/threads.h"
#include "scene/scene.h"

namespace delray {

// The vertices or triangles that one task takes.
inline constexpr int kMeshBlock = 1 << 16;

// A mesh in its own coordinates. Every index is valid and every number finite.
struct Mesh {
  struct Vertex {
    Vec3d position;  // scans come in map coordinates, which floats can't hold
    Vec3f normal;    // of any length; zero where there is none
    Vec2f uv;
  };

  std::vector<Vertex> vertices;
  std::vector<Vec3f> colors;        // linear, one for each vertex; empty if the file has none
  std::vector<Triangle> triangles;  // `surface` numbers the file's materials
  bool has_normals = false;
  bool is_loaded = false;  // false where its file has a problem

  // OBJ only. Names are in order of first use; that of faces with no material is empty.
  std::vector<std::string> material_names;
  std::vector<std::string> material_libraries;
  bool is_revised = false;  // delray 0.1 cut its faces into other triangles

  std::vector<std::string> notes;  // for the user
};

// The corners of the triangles that have an area, which leaves out stray vertices.
class MeshCorners {
 public:
  explicit MeshCorners(const Mesh& mesh);

  // Calls add(sum, position) for each corner, with a sum for each block of them. Returns the sums.
  template <class Sum, class Add>
  std::vector<Sum> fold(Add add) const {
    return map_blocks(int(is_corner_.size()), kMeshBlock, [&](int begin, int end) {
      Sum sum{};
      for (int i = begin; i < end; ++i) {
        if (is_corner_[i] != 0) add(sum, vertices_[i].position);
      }
      return sum;
    });
  }

 private:
  std::span<const Mesh::Vertex> vertices_;
  std::vector<uint8_t> is_corner_;
};

struct Box {
  Vec3d low = Vec3d::all(HUGE_VAL), high = Vec3d::all(-HUGE_VAL);

  bool empty() const { return low.x > high.x; }
  void include(Vec3d point) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
};

Box bounds(const MeshCorners& corners);

// The step of the last decimal, if the coordinates were rounded to 4, 5 or 6 of them, and else 0.
// Those with fewer were chosen, and more make no difference to a float.
double decimal_step(const Mesh& mesh);

// New normals that are smooth across all edges but creases of over 27 degrees.
Mesh with_computed_normals(const Mesh& mesh);

// Appends triangles, as positions in `corners`, that cover the polygon and keep its winding.
void triangulate(std::span<const Vec3d> corners, std::vector<std::array<int, 3>>& triangles);

}  // namespace delray
