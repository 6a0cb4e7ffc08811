#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scene/mesh.h"
#include "scene/report.h"
#include "scene/transform.h"

namespace delray {

// One use of a mesh.
struct Placement {
  Place place;
  std::shared_ptr<const Mesh> mesh;
  Transform transform;
  std::vector<int> surfaces;  // consecutive, one a material; the last serves any beyond
  bool smooth = false;
  bool reverse = false;  // the triangles' winding
  // A texture of its own that holds the power of the whole, and is to become its radiance.
  int power = kNone;
};

// A sphere or a disk. Its axes are of unit length and at right angles: see RoundShape.
struct RoundPlacement {
  Place place;
  Transform axes;
  double radius;
  int surface;
};

struct PointPlacement {
  Place place;
  Vec3d position;
  Vec3f intensity;  // per steradian
};

// A scene as it has been read: in its file's coordinates, and in double precision. A Scene can be
// assembled from it about any origin.
struct Blueprint : Looks {
  std::vector<Placement> meshes;
  std::vector<RoundPlacement> spheres, disks;
  std::vector<PointPlacement> points;
  // If given, a white sky lights a scene in which nothing shines, with a note at this place.
  std::optional<Place> fallback_sky;
};

// Whether a texture, or kNone, gives any light.
bool emits(const Looks& looks, int texture);

// Turns a texture of power into radiance or intensity, given the measure that it is spread over.
void spread_power(Texture& texture, double measure, const Place& place, Report& report);

// Reports what lies too far from the origin, or has no area.
Scene assemble(const Blueprint& blueprint, Vec3d origin, Report& report);

}  // namespace delray
