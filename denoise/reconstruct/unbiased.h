#pragma once

// The variance-weighted Poisson solve, without the bias that comes of weighting samples by their
// own variance. Both of a pair show the same window, and must be statistically independent:
// two ranges of one seed's samples are not. Every function throws Error if a layer is absent.

#include "core/error.h"
#include "reconstruct/layer_view.h"

namespace delray {

// The final image of `data`, which is linear in its layers. `guide` decides every weight, so it
// affects the noise and never the expectation.
Image solve_unbiased(const LayerView& data, const LayerView& guide, const Notify& notify);

// Solves each half with the other as its guide, and averages them by their sample counts.
Image reconstruct_unbiased(const LayerView& first, const LayerView& second, const Notify& notify);
// The same for the two halves of a frame.
Image reconstruct_unbiased(const Frame& frame, const Notify& notify);

// One half of a frame's samples.
LayerView view_of_half(const Frame& frame, int half);

}  // namespace delray
