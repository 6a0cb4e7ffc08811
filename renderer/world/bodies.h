#pragma once

// What decides between surfaces that touch or overlap. None of it depends on the camera.

#include <vector>

#include "scene/scene.h"
#include "shading/material_table.h"

namespace delray {

// A Surface, taken as a whole.
struct Body {
  float size = 0;  // the root of its area
  int rank = 0;    // the higher one lies on top: it is smaller, or as large and later in the scene
  float ior = 0;   // 0 unless some part of its material refracts
  float rounding = 0;  // as in Surface
  int solid = kNone;
  bool see_through = false, emits = false;
  // Bump maps of Relief::steps let some light through, which is part of their look. A closed object
  // stays dark inside.
  bool leaks = false;

  bool is_glass() const { return ior > 0; }
  bool is_opaque() const { return !is_glass() && !see_through; }
};

// The space inside an object's closed surfaces of one glass.
struct Solid {
  float ior;
  bool is_inside_out;
  int medium;

  // A bubble has no index of its own, only one relative to what it lies in.
  bool is_bubble() const { return is_inside_out || ior < 1; }
};

struct Bodies {
  Bodies(const Scene& scene, const MaterialTable& materials);

  // Whether rays pay no heed to a primitive of glass. See doubled_glass.h.
  bool is_spare(int primitive) const {
    return size_t(primitive) < spare_copies.size() && spare_copies[primitive];
  }

  std::vector<Body> of_surface;
  std::vector<bool> spare_copies;  // by triangle; empty if none is
  std::vector<Solid> solids;       // largest first; where several overlap, the last fills the space
};

}  // namespace delray
