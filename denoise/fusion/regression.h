#pragma once

// The denoiser that gives fusion its prior: collaborative first-order regression (after Bitterli
// et al. 2016).

#include "fusion/tuning.h"
#include "grid/buffers.h"
#include "grid/spots.h"

namespace delray::DELRAY_ISA {

struct Prior {
  Grid color;
  Grid dissent;  // the variance among the fits that cover each pixel
};

// Round each pixel, fits `color` as a linear function of position, albedo and normal, over the
// pixels that are lit alike. Each pixel then averages the fits that cover it. `variance` is that of
// `color`, and is positive.
Prior regress(const Grid& color, const Grid& variance, const Buffers& features,
              const RegressionTuning& tuning);

}  // namespace delray::DELRAY_ISA
