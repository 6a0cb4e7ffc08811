#pragma once

#include <cstdint>
#include <string>

#include "frame/frame.h"

namespace delray::test {

// A lit wall and floor with a chequered albedo, a soft shadow and a lamp. `color` is the truth. The
// raw layers have noise of the variance that they state: `noise` / sqrt(spp) of the value for the
// primal, and a quarter of that for the gradients.
Frame synthetic_frame(int width, int height, int spp, float noise = 1, uint32_t seed = 1);

// The final image of the method `spec`.
Image reconstructed(Frame frame, const std::string& spec);

double relative_mse(const Image& image, const Image& truth);
// Infinite if either has a NaN.
double largest_difference(const Image& a, const Image& b, float factor_of_b = 1);

}  // namespace delray::test
