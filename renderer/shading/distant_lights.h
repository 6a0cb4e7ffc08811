#pragma once

#include "core/vector.h"

namespace delray {

// Light from all directions. With d the direction toward it in the frame of the axes,
// u = atan2(d.z, d.x) / 2 pi + 1/2 and v = acos(-d.y) / pi.
struct Sky {
  int emission;
  Vec3f x_axis, y_axis, z_axis;
};

// Light from a cone of directions.
struct Sun {
  Vec3f direction;
  float half_angle;  // radians
  Vec3f radiance;
};

}  // namespace delray
