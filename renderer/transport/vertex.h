#pragma once

// The rules for leaving a vertex, which sampled and reconnected segments must share.

#include "shading/bsdf.h"
#include "shading/directions.h"
#include "transport/wave.h"

namespace delray::DELRAY_ISA {

DELRAY_INLINE Vec ray_origin(const Vertex<Float>& vertex, const Vec& direction) {
  return vertex.position +
         vertex.geometric_normal * copy_sign(vertex.error, dot(direction, vertex.geometric_normal));
}

// The geometric normal, on the side of the shading normal.
DELRAY_INLINE Vec true_normal(const Vertex<Float>& vertex) {
  return vertex.geometric_normal * copy_sign(1.0f, dot(vertex.normal, vertex.geometric_normal));
}

DELRAY_INLINE Receiver<Float> receiver_at(const Vertex<Float>& vertex) {
  const Mask folds = vertex.folds != 0;
  const Vec normal = any(folds) ? select(folds, true_normal(vertex), vertex.normal) : vertex.normal;
  return {vertex.position, only(!is_lit_from_behind(vertex.bsdf), normal)};
}

// The frame in which a vertex's BSDF works, for light that leaves toward one direction.
struct Shading {
  DELRAY_INLINE Shading(const Vertex<Float>& vertex, const Vec& toward) {
    Vec normal = vertex.normal;
    fold.active = (vertex.folds != 0) & (abs(dot(normal, vertex.geometric_normal)) < 0.9999999f);
    if (!any(fold.active)) {
      basis = basis_around(normal);
    } else {
      // A shading normal that would put `toward` on the wrong side is mirrored to put it right.
      const Vec up = true_normal(vertex);
      const Float cosine = dot(toward, normal);
      normal -= toward * only(fold.active & (cosine * dot(toward, up) < 0.0f), 2.0f * cosine);
      basis = basis_around(normal);
      fold.up = basis.to_local(up);
    }
    wo = basis.to_local(toward);
  }

  DELRAY_INLINE BsdfValue<Float> value(const View& view, const Bsdf<Float>& bsdf,
                                       const Vec& direction) const {
    return evaluate(view.world.materials, bsdf, wo, basis.to_local(direction), fold);
  }

  Basis basis;
  Vec wo;
  Fold fold;
};

// No light goes through an opaque surface, wherever its shading normal points, unless its body
// leaks. The scene may also ask that the two normals agree on the side.
DELRAY_INLINE Mask may_leave(const View& view, const Vertex<Float>& vertex, const Vec& direction) {
  const Float height = dot(direction, vertex.geometric_normal);
  Mask allowed = height * dot(vertex.wo, vertex.geometric_normal) > 0.0f;
  // A lane whose ray has left the scene has no surface.
  if (!all(allowed)) allowed |= load(view.world.surfaces.data(), max(vertex.surface, 0)).leaks != 0;
  if (view.world.scene.paths.consistency_checks) {
    allowed &= dot(direction, vertex.normal) * dot(direction, true_normal(vertex)) > 0.0f;
  }
  return allowed | (vertex.folds != 0);
}

// The medium of a ray that leaves the vertex, having arrived in `current`.
DELRAY_INLINE Int medium_toward(const Vertex<Float>& vertex, const Vec& direction, Int current) {
  const Int own = select(dot(direction, vertex.geometric_normal) < 0.0f, vertex.back_medium,
                         vertex.front_medium);
  return select(own == kSameMedium, current, own);
}

DELRAY_INLINE Color transmittance(const View& view, Int medium, Float distance) {
  const Mask inside = medium != kNone;
  if (!any(inside)) return Color::all(1.0f);
  const Color sigma = gather(view.media.data(), max(medium, 0));
  const Color exponent = max(sigma * -min(distance, 1e30f), Color::all(-200.0f));
  return select(inside, exp(exponent), Color::all(1.0f));
}

}  // namespace delray::DELRAY_ISA
