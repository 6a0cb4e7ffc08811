#pragma once

// How far along its normal a ray must start from a surface point to be clear of the surface, as the
// intersection code sees it. The bounds grow with the numbers involved, so they suit any scale.

#include "core/records.h"

namespace delray::DELRAY_ISA {

// Three sources: rounding of the point's coordinates, of its distance from a corner, and of the
// normal, whose cross product cancels badly on slivers.
DELRAY_INLINE Float plane_error(const Vec& corner, const Vec& edge1, const Vec& edge2,
                                const Vec& unit_normal) {
  const Vec a = abs(edge1), b = abs(edge2);
  const Vec extent = max(a, b);
  const Vec cancelled{a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x};
  const Float size = largest(extent);
  const Float tilt = dot(cancelled * (1.0f / abs(dot(cross(edge1, edge2), unit_normal))), extent);
  return 0x1p-21f * (dot(abs(unit_normal), abs(corner) + extent) + 0.125f * size) +
         min(0x1p-23f * tilt, 0x1p-10f * size);
}

DELRAY_INLINE Float round_error(const Vec& center, Float radius) {
  return 0x1p-20f * (largest(abs(center)) + radius);
}

// The length of a ray that stops just short of a surface point, which it meets at `cosine`.
DELRAY_INLINE Float short_of(Float distance, Float error, Float cosine) {
  return max(distance * (1.0f - 0x1p-15f) - (error + 0x1p-20f * distance) / max(cosine, 1e-6f),
             0.0f);
}

}  // namespace delray::DELRAY_ISA
