#pragma once

#include "scene/scene.h"

namespace delray {

// The shading normals say which side of glass is outside, where they disagree with the winding.
// `wound` is the normal that the winding gives, of any length.
inline bool is_wound_inward(const Scene& scene, const Triangle& triangle, const Vec3d& wound) {
  const auto& [a, b, c] = triangle.vertices;
  const Vec3f shading =
      scene.vertices[a].normal + scene.vertices[b].normal + scene.vertices[c].normal;
  return dot(Vec3d::from(shading), wound) < 0;
}

}  // namespace delray
