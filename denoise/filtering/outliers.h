#pragma once

#include "core/dispatch.h"
#include "grid/buffers.h"

namespace delray {

// The gradients along `axis`, with each one whose luminance lies 3 sigma or more from its 24
// neighbours' replaced by the 5x5 median. One that the primal confirms is real detail and stays;
// without that rule, the result would not converge.
DELRAY_KERNEL(Grid remove_outliers(const Buffers& buffers, int axis));

}  // namespace delray
