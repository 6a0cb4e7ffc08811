#pragma once

// Guided Linear Upsampling (Song et al. 2023), with its optimised downsampling.

#include "core/dispatch.h"
#include "grid/buffers.h"

namespace delray {

// One level's images, of three channels each.
struct Level {
  Grid color, variance;
  Grid pilot, albedo, normal;
  EdgeGrids gradient;
};

struct Estimate {
  Grid color, variance;
};

struct Coarsening {
  Level coarse;  // half the size, rounded up
  // Per fine pixel: the two coarse pixels that it blends, as offsets in floats from its parent, and
  // the weight of the first. Empty for bilinear upsampling.
  Grid blend;
};

// Where the fine gradients are differences of the fine colours, so are the coarse ones of theirs.
DELRAY_KERNEL(Coarsening coarsen(const Level& fine, bool guided));
DELRAY_KERNEL(Estimate upsample(const Estimate& coarse, const Grid& blend, int width, int height));

}  // namespace delray
