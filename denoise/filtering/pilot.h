#pragma once

#include <array>

#include "filtering/features.h"

namespace delray {

inline constexpr int kPilotRadius = 10;

// One filter's result in channels 0 to 2, and in 3 the weight that each pixel has in its own.
// The filters compare: 3x3 patches and features; 7x7 patches and features; features alone.
using Candidates = std::array<Grid, 3>;

DELRAY_KERNEL(Candidates filter_candidates(const Grid& color, const Grid& variance,
                                           const Feature& albedo, const Feature& normal));

struct Pilot {
  Grid color;
  Grid choice;  // each candidate's weight
};

// Blends the candidates by Stein's unbiased estimate of their error (Rousselle et al. 2013).
DELRAY_KERNEL(Pilot choose_pilot(const Candidates& candidates, const Grid& color,
                                 const Grid& variance));

}  // namespace delray
