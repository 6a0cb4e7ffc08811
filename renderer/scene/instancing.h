#pragma once

#include <vector>

#include "scene/blueprint.h"

namespace delray {

// A mesh that is worth storing once for several placements.
struct SharedMesh {
  Placement original;  // centred on the origin, with the first use's surfaces
  double radius = 0;
  std::vector<size_t> uses;  // positions among the placements
};

std::vector<SharedMesh> find_shared_meshes(const std::vector<Placement>& placements,
                                           const Looks& looks);

// All but its range of triangles.
Instance<float> instance_of(const SharedMesh& mesh, const Placement& use);

}  // namespace delray
