#pragma once

// Finds the faces that lie in the same place as given hits.

#include <span>
#include <vector>

#include "world/surface_point.h"

namespace delray {

// The hits of some rays, with their points.
struct Crossings {
  std::vector<Crossing<float>> hits;
  std::vector<SurfacePoint<float>> points;
};

// Keeps its memory from one search to the next.
struct NeighbourSearch {
  Crossings own, found;  // `found` is ordered as `own`, and its slots are positions there
  std::vector<Ray<float>> probes;
  std::vector<int32_t> slots;
};

inline Face face_of(const Hit<float>& hit, const SurfacePoint<float>& point,
                    const Vec3f& direction) {
  const bool is_front = dot(direction, point.geometric_normal) < 0;
  return {hit, point.surface, point.error, is_front,
          is_front == (dot(point.shading_normal, point.geometric_normal) >= 0)};
}

// For two points on one line.
inline bool is_in_contact(const std::vector<Body>& bodies, const SurfacePoint<float>& a,
                          const SurfacePoint<float>& b) {
  return std::abs(dot(a.geometric_normal, b.geometric_normal)) > 0.99f &&
         std::abs(dot(b.position - a.position, b.geometric_normal)) <=
             contact_gap(bodies[a.surface], a.error, bodies[b.surface], b.error);
}

namespace DELRAY_ISA {

// Fills in the points of the hits, whose slots are those of `rays`.
void find_points(const World& world, const Ray<float>* rays, Crossings& crossings);

// Fills in `found` for the points of `own`. It looks along their normals, so that the result is the
// same from any direction. A point's own face is among them, unless the point is on its rim.
void find_neighbours(const World& world, float widest_error, NeighbourSearch& search);
// The same without their own faces, which saves working out as many points.
void find_other_faces(const World& world, float widest_error, NeighbourSearch& search);

}  // namespace DELRAY_ISA
}  // namespace delray
