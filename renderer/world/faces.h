#pragma once

// The faces that a ray meets at one point, and the rules that say which of them it sees.
// docs/surfaces.md states the rules for users.

#include <algorithm>
#include <array>
#include <span>

#include "world/accelerator.h"
#include "world/bodies.h"

namespace delray {

// In place of a medium: the path keeps the one that it is in.
inline constexpr int kSameMedium = -2;

struct Face {
  Hit<float> hit;
  int32_t surface;
  float error;      // see error_bounds.h
  bool is_front;    // whether its geometric normal faces the ray
  bool is_entered;  // the same, but turned to the side of its shading normal
};

// How far apart two parallel faces can be, and still lie in one place.
inline float contact_gap(const Body& a, float error_a, const Body& b, float error_b) {
  // The least film of air between two glasses would mirror light.
  const bool glasses = a.is_glass() && b.is_glass();
  return error_a + error_b + a.rounding + b.rounding +
         (glasses ? 1e-5f * std::min(a.size, b.size) : 0);
}

// Puts first the faces that the ray sees, in the order that it sees them, and returns how many.
// Those before the last are see-through, or are lights, which hide nothing in their own place.
int order_as_layers(const Bodies& bodies, std::span<Face> faces);

// The medium that the faces name for the ray's side, or for the far one. What one holds inside
// counts before what another has outside.
int stated_medium(const Scene& scene, std::span<const Face> faces, bool far);

// The solids that a point is in, in their order. One that overlaps itself is there several times.
class Enclosure {
 public:
  void add(int solid);
  // Returns whether it was there.
  bool remove(int solid);

  std::span<const int32_t> solids() const { return {solids_.data(), size_t(count_)}; }

 private:
  std::array<int32_t, 7> solids_{};
  int32_t count_ = 0;
};

// What lies on the two sides of some faces: where the ray comes from, and beyond.
struct Sides {
  Enclosure near, far;
  float near_ior, far_ior;  // only their ratio has a meaning
  int near_medium, far_medium;
};

Sides sides_of(const Scene& scene, const Bodies& bodies, std::span<const Face> faces,
               const Enclosure& arriving);

}  // namespace delray
