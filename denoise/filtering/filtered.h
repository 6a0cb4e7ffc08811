#pragma once

// Filtering-based reconstruction (Yan, Zheng, Yan and Xu 2024).

#include "core/dispatch.h"
#include "grid/buffers.h"

namespace delray {

struct FilterSettings {
  int levels = 2;
  int window = 7;
  int sweeps = 3;
  bool remove_outliers = true;
  bool prefilter_features = true;
  bool enhance_gradients = true;
  bool guided_upsampling = true;

  // Weights of the losses. All but the first are divided by sqrt(spp).
  float gradient = 1;
  float albedo = 16;
  float normal = 0.16f;
  float pilot = 8;
  float upsampled = 8;
  float smoothing = 8;  // of the feature-guided term in gradient enhancement
};

// The pilot alone, which uses no gradients.
DELRAY_KERNEL(Grid reconstruct_nlm(const Buffers& buffers, const FilterSettings& settings,
                                   const Inspect& inspect));
DELRAY_KERNEL(Grid reconstruct_filtered(const Buffers& buffers, const FilterSettings& settings,
                                        const Inspect& inspect));

}  // namespace delray
