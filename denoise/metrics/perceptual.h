#pragma once

// The metrics that look at a pixel's surroundings. Images have three finite channels, and maps one.

#include <vector>

#include "core/dispatch.h"
#include "image/image.h"

namespace delray {

inline constexpr int kSsimRadius = 5;

// 1 - SSIM (Wang et al. 2004), averaged over the channels, of values from 0 to 1.
Image dissimilarity_map(const Image& test, const Image& reference);

// The stops at which HDR-FLIP views the images: from where the reference's brightest pixel is
// displayed as 0.85 to where its median one is.
std::vector<float> flip_exposures(const Image& reference);

// FLIP (Andersson et al. 2020, 2021) of linear images: the largest over the exposures, or with none
// that of the images clipped to 1.
Image flip_map(const Image& test, const Image& reference, double pixels_per_degree,
               const std::vector<float>& exposures);

DELRAY_KERNEL(Image ssim_kernel(const Image& test, const Image& reference));
DELRAY_KERNEL(Image flip_kernel(const Image& test, const Image& reference, double pixels_per_degree,
                                const std::vector<float>& exposures));

// Narkowicz's fit to the ACES curve, without its own exposure: (a x^2 + b x) / (c x^2 + d x + e).
namespace aces {
inline constexpr float a = 0.36f * 2.51f, b = 0.6f * 0.03f;
inline constexpr float c = 0.36f * 2.43f, d = 0.6f * 0.59f, e = 0.14f;
}  // namespace aces

}  // namespace delray
