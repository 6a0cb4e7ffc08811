#pragma once

// How far a frame of batches is from the truth.

#include <optional>

#include "image/frame.h"

namespace delray {

// One channel: see transport/visible_light.h. A frame may lack it.
inline constexpr const char* kExpectedEmissionLayer = "expected_emission";

// Adds the standard error of frame.color, which must be the result of `unbiased`, or of `none` if
// there are no gradients. The frame must have both halves.
void add_standard_error(Frame& frame);

// The relMSE of a frame that has a standard error: the mean of error^2 / (truth^2 + 0.01), with
// both estimated. Empty if the image is black, since nothing is then known about the light that it
// lacks.
std::optional<double> estimated_relmse(const Frame& frame);

}  // namespace delray
