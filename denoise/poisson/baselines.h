#pragma once

// The two reconstructions of Kettunen et al. 2015. Both fit alpha (x - primal) and
// grad x - gradient.

#include "core/dispatch.h"
#include "grid/buffers.h"

namespace delray {

// Minimises the sum of the squares.
DELRAY_KERNEL(Grid reconstruct_l2(const Buffers& buffers, float alpha));
// Minimises the sum of the RGB lengths.
DELRAY_KERNEL(Grid reconstruct_l1(const Buffers& buffers, float alpha));

}  // namespace delray
