#pragma once

#include <memory>
#include <vector>

#include "scene/fields.h"
#include "scene/mesh.h"
#include "scene/transform.h"

namespace delray {

// One use of a mesh in the scene.
struct Placement {
  Value primitive;  // for messages
  std::shared_ptr<const Mesh> mesh;
  Transform transform;
  std::vector<int> surfaces;  // consecutive, one a material; the last serves any beyond
  bool smooth = false;
  bool emits = false;
  bool reverse = false;  // the triangles' winding
  double area = 0;       // set by place_meshes
};

// Appends the transformed vertices, and the triangles that have an area, to the scene. A mesh
// that is used many times is appended once, with an instance for each use.
void place_meshes(std::vector<Placement>& placements, Scene& scene);

// From -1/2 to 1/2, with the format's texture coordinates. The quad lies in y = 0 and faces up.
std::shared_ptr<const Mesh> unit_quad();
std::shared_ptr<const Mesh> unit_cube();

}  // namespace delray
