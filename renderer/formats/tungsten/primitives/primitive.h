#pragma once

// What every type of shape or light provides, and the table of them.

#include "formats/common/reading.h"
#include "formats/tungsten/read_surfaces.h"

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
struct PrimitiveContext {
  const Pivots& pivots;
  MaterialReader& materials;
  SceneBuilder& builder;
  SurfaceReader surfaces;

  bool emits(const Primitive& p) const {
    return delray::emits(builder.looks(), p.surface.emission);
  }
  // Turns a power into radiance or intensity, given the measure that it is spread over.
  void spread(const Primitive& p, double measure) const {
    if (p.is_power) builder.spread(p.surface.emission, measure, p.value.place());
  }
};

struct PrimitiveType {
  // Reads its own keys, and asks for its files.
  void (*read)(Fields&, Primitive&, PrimitiveContext&);
  // If given, runs once those files are read. It may ask for more.
  void (*complete)(const Primitive&, PrimitiveContext&);
  // If given, runs once all files are read.
  void (*finish)(const Primitive&, PrimitiveContext&);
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
