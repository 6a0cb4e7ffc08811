#pragma once

#include "shading/textured.h"

namespace delray {

enum class EmitterKind { triangle, parallelogram, disk, sphere, point };

// One light at a finite distance.
template <class F>
struct Emitter {
  Vec3<F> position;  // the first corner, or the centre
  IntOf<F> kind;
  Vec3<F> edge1;  // to the second corner, or the x axis at the length of the radius
  F cos_cone;
  Vec3<F> edge2;
  F error;         // how far off its surface a computed point may be
  Vec3<F> normal;  // a sphere's z axis
  F area;
  Textured<F> radiance;  // a point's intensity
};

// Texture coordinates at a triangle's first corner, and their steps along its edges.
template <class F>
struct EmitterUv {
  Vec2<F> origin, step1, step2;
};

}  // namespace delray
