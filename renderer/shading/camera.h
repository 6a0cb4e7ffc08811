#pragma once

#include <array>
#include <string_view>

#include "core/vector.h"

namespace delray {

enum class PixelFilter { dirac, box, tent, gaussian, mitchell_netravali, catmull_rom, lanczos };
inline constexpr std::array<std::string_view, 7> kFilterNames = {
    "dirac", "box", "tent", "gaussian", "mitchell_netravali", "catmull_rom", "lanczos"};

struct Camera {
  Vec3f position{};  // of the lens's centre
  // The picture's right and top, and the way it looks.
  Vec3f right{1, 0, 0}, up{0, 1, 0}, forward{0, 0, -1};
  int width = 1000, height = 563;
  float tan_half_fov = 0.57735f;  // horizontal
  PixelFilter filter = PixelFilter::tent;

  float aperture_radius = 0;  // 0 for a pinhole
  float focus_distance = 1;   // along `forward`
  int aperture_blades = 0;    // 0 for a disk
  float blade_angle = 0;      // radians, of the first corner, from `right` toward `up`
  float cat_eye = 0;
};

}  // namespace delray
