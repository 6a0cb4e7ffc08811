#pragma once

#include <vector>

#include "scene/scene.h"
#include "shading/lights.h"
#include "shading/material_table.h"
#include "world/accelerator.h"
#include "world/contacts.h"

namespace delray {

// The two directions along which a bump's slopes are measured.
enum class BumpAxes {
  per_uv,      // the position's derivatives
  unit,        // the same, of unit length
  tangent,     // the same, but first laid into the plane of the shading normal
  orthogonal,  // the same, with the second turned square to the first
};

// A Surface, as a record.
template <class F>
struct SurfaceRecord {
  IntOf<F> material, bump, bump_axes, two_sided;
  IntOf<F> front_medium, back_medium, emits;
  F cos_cone;
  Textured<F> emission;
  IntOf<F> is_mixture;  // whether its BSDF depends on a random number
  IntOf<F> leaks;       // as in Body
  // Modellers give blinds and leaves two faces, and mean one sheet. A ray that has passed through
  // the surface passes freely through it again if the faces are closer than this.
  F sheet_thickness;
};

// A scene made ready to trace, by any camera. It points into itself, so it stays where it is built.
struct World {
  explicit World(Scene loaded);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  const Scene scene;
  const MaterialTable materials;
  const Bodies bodies;
  const Accelerator accelerator;
  std::vector<SurfaceRecord<float>> surfaces;
  std::vector<RoundShape> round_shapes;  // spheres, then disks
  Contacts contacts;
  Lights lights;
  std::vector<int32_t> emitter_of_primitive;
};

}  // namespace delray
