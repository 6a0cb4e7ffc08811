#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace delray {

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

// For each vertex, whether it is a corner of a triangle that has an area.
std::vector<uint8_t> find_corners(const Mesh& mesh);

// Visits each of those once, which leaves out stray vertices.
template <class Visit>
void for_each_corner(const Mesh& mesh, Visit visit) {
  const std::vector<uint8_t> is_corner = find_corners(mesh);
  for (size_t i = 0; i < is_corner.size(); ++i) {
    if (is_corner[i] != 0) visit(mesh.vertices[i].position);
  }
}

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

// Of those corners.
Box bounds(const Mesh& mesh);

// The step of the last decimal, if the coordinates were rounded to 4, 5 or 6 of them, and else 0.
// Those with fewer were chosen, and more make no difference to a float.
double decimal_step(const Mesh& mesh);

// New normals that are smooth across all edges but creases of over 27 degrees.
Mesh with_computed_normals(const Mesh& mesh);

// Appends triangles, as positions in `corners`, that cover the polygon and keep its winding.
void triangulate(std::span<const Vec3d> corners, std::vector<std::array<int, 3>>& triangles);

}  // namespace delray
