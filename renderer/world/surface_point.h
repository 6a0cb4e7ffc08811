#pragma once

#include "world/world.h"

namespace delray {

template <class F>
struct SurfacePoint {
  Vec3<F> position;
  F error;  // see error_bounds.h
  Vec3<F> geometric_normal;
  Vec3<F> shading_normal;  // with any bump map applied
  Vec2<F> uv;
  IntOf<F> surface;
};

namespace DELRAY_ISA {

// Every lane must hold a hit.
SurfacePoint<Float> surface_point(const World& world, const Ray<Float>& ray, const Hit<Float>& hit);
// White on a sphere or disk. The scene must have colours.
Color vertex_color(const World& world, const Hit<Float>& hit);

}  // namespace DELRAY_ISA
}  // namespace delray
