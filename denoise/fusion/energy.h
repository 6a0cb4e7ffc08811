#pragma once

#include "grid/spots.h"

namespace delray::DELRAY_ISA {

// Weighting samples by their own variance takes light away, since the rare ones are the bright
// ones. This gives each region of `image`, some 40 pixels across, the mean that it has in
// `unbiased`. Pixels take up the difference by their brightness.
void restore_energy(const Grid& unbiased, Grid& image);

}  // namespace delray::DELRAY_ISA
