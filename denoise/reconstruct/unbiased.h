#pragma once

// The variance-weighted Poisson solve, without the bias that comes of weighting samples by their
// own variance. Both frames of a pair show the same window, and must be statistically independent:
// two ranges of one seed's samples are not. Every function throws Error if a layer is absent.

#include "core/error.h"
#include "image/frame.h"

namespace delray {

// The final image of `data`, which is linear in its layers. `guide` decides every weight, so it
// affects the noise and never the expectation.
Image solve_unbiased(const Frame& data, const Frame& guide, const Notify& notify);

// Solves each half with the other as its guide, and averages them by their sample counts.
Image reconstruct_unbiased(const Frame& first, const Frame& second, const Notify& notify);

// Adds what the method `unbiased` needs to the frame of both halves' samples: extra layers named
// "half1_*" and "half2_*", and the setting "half1_spp".
void keep_halves(Frame& whole, const Frame& first, const Frame& second);
// reconstruct_unbiased on the halves that keep_halves left.
Image reconstruct_kept_halves(const Frame& whole, const Notify& notify);

}  // namespace delray
