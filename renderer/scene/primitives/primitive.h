#pragma once

// What every type of shape or light provides, and the table of them.

#include "scene/placement.h"
#include "scene/read_settings.h"
#include "scene/read_surfaces.h"

namespace delray {

struct PrimitiveType;

// The keys that all primitives have.
struct Primitive {
  Value value;
  const PrimitiveType* type = nullptr;
  Transform transform;
  Surface surface;        // its emission is not yet scaled
  bool is_power = false;  // whether the emission is for the whole primitive
  int placement = kNone;  // if it is made of triangles
  double angle = 0;       // a cap's
  bool recompute_normals = false;
};

// What primitives are read with, and into.
struct Stage {
  const Pivots& pivots;
  MaterialReader& materials;
  Assets& assets;
  Scene& scene;
  SurfaceReader surfaces;
  std::vector<Placement> placements;

  bool emits(int texture) const;
  // Turns a power into radiance or intensity, given the measure that it is spread over.
  void spread(const Primitive& p, double measure) const;
  Placement& place(Primitive& p, std::shared_ptr<const Mesh> mesh);
};

struct PrimitiveType {
  // Reads its own keys, and asks for its files.
  void (*read)(Fields&, Primitive&, Stage&);
  // Adds it to the scene, once the files are read and the triangles placed.
  void (*finish)(const Primitive&, Stage&);
  // If given, runs between the two, when the files are read. It may ask for more.
  void (*complete)(const Primitive&, Stage&) = nullptr;
};

// The type's name in scenes, and its PrimitiveType in this folder.
#define DELRAY_PRIMITIVES(X) \
  X(mesh, kMesh)             \
  X(quad, kQuad)             \
  X(cube, kCube)             \
  X(sphere, kSphere)         \
  X(disk, kDisk)             \
  X(point, kPoint)           \
  X(infinite_sphere, kSky)   \
  X(infinite_sphere_cap, kSun)

namespace primitives {
#define DELRAY_DECLARE(name, type) extern const PrimitiveType type;
DELRAY_PRIMITIVES(DELRAY_DECLARE)
#undef DELRAY_DECLARE
}  // namespace primitives

}  // namespace delray
