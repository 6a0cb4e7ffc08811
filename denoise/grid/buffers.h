#pragma once

#include <array>
#include <functional>
#include <string>

#include "grid/grid.h"

namespace delray {

// One grid for the edges to the right, and one for the edges downward.
using EdgeGrids = std::array<Grid, 2>;

// A frame's layers as the methods take them: finite, at a standard exposure, and with no gradient
// leaving the image. Those that a method did not ask for are empty.
struct Buffers {
  Grid primal, primal_variance;
  Grid mixed_primal;  // the primal itself where the renderer made none
  EdgeGrids gradient, gradient_variance;
  Grid albedo, normal, albedo_variance, normal_variance;
  float spp = 1;
};

// Receives a method's intermediate images. `radiance` tells light from plain numbers.
using Inspect = std::function<void(const std::string& name, const Grid& image, bool radiance)>;

}  // namespace delray
