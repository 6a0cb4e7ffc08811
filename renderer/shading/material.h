#pragma once

#include "core/vector.h"
#include "shading/material_kinds.h"

namespace delray {

// An absent texture, material or medium, wherever one is named by its index in the scene.
inline constexpr int kNone = -1;

// Microfacet lobes of at least this roughness count as rough.
inline constexpr float kRoughThreshold = 0.08f;

enum class Distribution { ggx, beckmann };

// A material as the scene describes it. Scalar textures are read from their first channel.
// "transparency" is a `mixed` of its base and a `forward`, with its alpha as the ratio.
struct Material {
  MaterialKind kind = MaterialKind::lambert;
  int albedo = kNone;     // texture; none is white
  int roughness = kNone;  // texture; a thinsheet's thickness
  int bump = kNone;       // texture; only that of a surface's outermost material counts
  Distribution distribution = Distribution::ggx;
  float ior = 1.5f;
  Vec3f eta{}, k{};    // conductors
  Vec3f absorption{};  // sigma_a times thickness; a thinsheet's sigma_a alone
  bool refracts = true;
  bool interference = false;

  // Both come earlier in the scene's list than this material. A coat has no coat beneath it.
  int first = kNone;   // a coat's substrate, or what `ratio` weights
  int second = kNone;  // what 1 - `ratio` weights
  int ratio = kNone;   // texture
};

}  // namespace delray
