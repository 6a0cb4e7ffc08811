#pragma once

// How far each measurement can be believed.

#include "fusion/tuning.h"
#include "grid/spots.h"
#include "poisson/weights.h"

namespace delray::DELRAY_ISA {

// One over the variance of each pixel's colour and of each edge's gradient.
PoissonWeights measurement_weights(const Buffers& buffers, const NoiseTuning& tuning);

// Roughly, the variance of each pixel of the image that a solve with these weights gives.
Grid solution_variance(const PoissonWeights& weights);

// Lowers each pixel that is brighter than all its neighbours, if its noise could explain that.
Grid without_spikes(const Grid& image, const Grid& variance, const NoiseTuning& tuning);

}  // namespace delray::DELRAY_ISA
