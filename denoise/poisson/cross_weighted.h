#pragma once

#include "core/dispatch.h"
#include "grid/buffers.h"

namespace delray {

// Fits `data`'s primal and gradients, each weighted by the inverse of its variance in `guide`. The
// result is linear in `data`, and returns noise-free data unchanged whatever the guide.
//
// The weights are not those of `fused`, whose constants are fitted to a frame's own variances, and
// to a result that a prior goes on to correct.
DELRAY_KERNEL(Grid solve_cross_weighted(const Buffers& data, const Buffers& guide));

}  // namespace delray
