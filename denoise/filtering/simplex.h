#pragma once

#include <array>

#include "filtering/pyramid.h"

namespace delray {

// weight |sum over q of w(q) tap(q) - centre(p)|^2, for grids of three channels.
struct Loss {
  const Grid* tap;
  const Grid* centre;
  float weight;
};

struct WeightProblem {
  std::array<Loss, 5> losses;
  const Grid* noise;  // one channel; adds the loss sum over q of w(q)^2 noise(q)
  int window;         // odd
  int sweeps;
};

// Finds, for each pixel p, weights w over its window that are not negative, sum to 1 and make the
// losses small, and filters `noisy` with them.
DELRAY_KERNEL(Estimate filter_on_simplex(const WeightProblem& problem, const Grid& noisy,
                                         const Grid& variance));

}  // namespace delray
