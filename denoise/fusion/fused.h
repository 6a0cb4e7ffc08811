#pragma once

// Fusion: one Poisson system weighs the measured colours and gradients against a denoised prior.

#include "core/dispatch.h"
#include "fusion/tuning.h"
#include "grid/buffers.h"

namespace delray {

struct FusionSettings {
  int rounds = 2;  // of denoising and fusing; with none, the result is the weighted solve
  bool oidn = false;
  bool restore_energy = true;
  Tuning tuning = kTuning;  // tools/fit tries others
};

DELRAY_KERNEL(Grid reconstruct_fused(const Buffers& buffers, const FusionSettings& settings,
                                     const Inspect& inspect));

}  // namespace delray
