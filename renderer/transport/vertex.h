#pragma once

// The rules for leaving a vertex, which sampled and reconnected segments must share.

#include "shading/bsdf.h"
#include "shading/directions.h"
#include "transport/batch.h"

namespace delray::DELRAY_ISA {

DELRAY_INLINE Vec ray_origin(const Vertex<Float>& vertex, const Vec& direction) {
  return vertex.position +
         vertex.geometric_normal * copy_sign(vertex.error, dot(direction, vertex.geometric_normal));
}

DELRAY_INLINE Receiver<Float> receiver_at(const Vertex<Float>& vertex) {
  return {vertex.position, only(!is_lit_from_behind(vertex.bsdf), vertex.normal)};
}

// The shading normal alone decides what is reflection and what is transmission, unless the scene
// asks for the geometric normal's consent.
DELRAY_INLINE Mask may_leave(const World& world, const Vertex<Float>& vertex,
                             const Vec& direction) {
  if (!world.scene.paths.consistency_checks) return Mask::filled(true);
  const Float agreement = dot(vertex.normal, vertex.geometric_normal);
  return dot(direction, vertex.normal) * dot(direction, vertex.geometric_normal) * agreement > 0.0f;
}

// Modellers give blinds and leaves two faces, and mean one sheet. A ray that has passed through a
// surface passes freely through it again within this gap, which is under a pixel at any resolution.
DELRAY_INLINE Float sheet_thickness(const Vec& position) { return 1e-4f * length(position); }

// The medium of a ray that leaves a surface, having arrived in `current`.
DELRAY_INLINE Int medium_toward(const World& world, Int surface, const Vec& geometric_normal,
                                const Vec& direction, Int current) {
  if (world.scene.media.empty()) return current;
  const Finish<Float> finish = load(world.finishes.data(), max(surface, 0));
  const Int own = select(dot(direction, geometric_normal) < 0.0f, finish.interior, finish.exterior);
  return select((finish.interior == kNone) & (finish.exterior == kNone), current, own);
}

DELRAY_INLINE Color transmittance(const World& world, Int medium, Float distance) {
  const Mask inside = medium != kNone;
  if (!any(inside)) return Color::all(1.0f);
  const Color sigma = gather(world.scene.media.data(), max(medium, 0));
  const Color exponent = max(sigma * -min(distance, 1e30f), Color::all(-200.0f));
  return select(inside, exp(exponent), Color::all(1.0f));
}

}  // namespace delray::DELRAY_ISA
