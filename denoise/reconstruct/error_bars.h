#pragma once

// How far a frame of batches is from the truth.

#include <optional>

#include "frame/frame.h"

namespace delray {

// Sets frame.standard_error. The frame must have both halves, and its color must be the result of
// a method that has_error_bars.
void add_standard_error(Frame& frame);

// The relMSE of a frame that has a standard error: the mean of error^2 / (truth^2 + 0.01), with
// both estimated, to the six digits in which it is stated. Empty if the image is black, since
// nothing is then known about the light that it lacks.
std::optional<double> estimated_relmse(const Frame& frame);

}  // namespace delray
