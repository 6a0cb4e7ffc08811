#pragma once

#include "grid/spots.h"

namespace delray::DELRAY_ISA {

// A sample variance is itself noisy, so those within about `sigma` pixels have a say. The result is
// grey, and is the sum of three terms with these weights: the pixel's `own` variance, the mean of
// those `near` it, and a `typical` one of them, which one firefly hardly sways.
Grid pooled_variance(const Grid& variances, float sigma, float own, float near, float typical);

}  // namespace delray::DELRAY_ISA
