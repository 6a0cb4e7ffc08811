#pragma once

// Which primitives are searched for contacts. Instances may place far more triangles than could be,
// so some stand for the rest.

#include <cstdint>
#include <span>
#include <vector>

#include "world/bodies.h"

namespace delray {

// A primitive in one of its places.
struct Site {
  int32_t primitive, instance;

  bool operator==(const Site&) const = default;
};

// Of a triangle, in the world. An instance that mirrors reverses their turn.
inline std::array<Vec3f, 3> triangle_corners(const Scene& scene, const Site& site) {
  const auto at = [&](int corner) {
    const Vec3f& own = scene.vertices[scene.triangles[site.primitive].vertices[corner]].position;
    if (site.instance == kNone) return own;
    const Instance<float>& use = scene.instances[site.instance];
    return use.x * own.x + use.y * own.y + use.z * own.z + use.position;
  };
  return {at(0), at(1), at(2)};
}

// Every primitive once, and the largest triangles of each further use of a mesh.
std::vector<Site> sites_to_search(const Scene& scene);

// Marks what the search of those sites may have missed: all of a mesh that has met something else
// in any use, as `by_instance` says, and all of one that is used as glass.
void mark_shared_meshes(const Scene& scene, const Bodies& bodies,
                        std::span<const uint8_t> by_instance, std::vector<uint8_t>& by_primitive);

}  // namespace delray
