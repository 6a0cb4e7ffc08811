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

  Vec2<F> at(const Vec2<F>& along) const {
    return {origin.x + step1.x * along.x + step2.x * along.y,
            origin.y + step1.y * along.x + step2.y * along.y};
  }
};

// The cells by which an emitter's texture is sampled; see cells.h. A triangle's lie in the square
// that square_to_triangle maps onto it.
template <class F>
struct EmitterCells {
  IntOf<F> start;  // of its CDFs: the rows', and then each row's
  IntOf<F> width, height;
  F chance;  // of its samples that they get; 0 if it has no cells
};

}  // namespace delray
