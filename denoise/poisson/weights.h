#pragma once

#include "core/dispatch.h"
#include "grid/buffers.h"

namespace delray {

// One channel each, shared by R, G and B. None is negative, and those of `value` are not all zero.
// Edges that leave the image are ignored.
struct PoissonWeights {
  Grid value;
  EdgeGrids gradient;

  static PoissonWeights zero(int width, int height) {
    return {Grid(width, height, 1), {Grid(width, height, 1), Grid(width, height, 1)}};
  }
};

// Minimises  sum weights.value |x - value|^2 + sum weights.gradient |grad x - gradient|^2,
// starting from `x`, by conjugate gradients with a multigrid preconditioner. It stops once the
// preconditioned residual has shrunk by the factor `tolerance`, and returns the steps taken.
DELRAY_KERNEL(int solve_poisson(const Grid& value, const EdgeGrids& gradient,
                                PoissonWeights weights, float tolerance, Grid& x));

}  // namespace delray
