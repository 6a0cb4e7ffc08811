#pragma once

#include <vector>

#include "core/records.h"
#include "shading/camera.h"

namespace delray {

// Offsets from a pixel's centre at evenly spaced quantiles of the filter, which is importance
// sampled. As in the scene format, a filter with negative lobes is cut off where its integral first
// reaches its final value, so that every sample has weight 1.
std::vector<float> filter_quantiles(PixelFilter filter);

namespace DELRAY_ISA {

struct CameraRay {
  Vec origin, direction;
  Mask clear;  // of the cat's-eye stop
};

CameraRay camera_ray(const Camera& camera, const std::vector<float>& quantiles, Int x, Int y,
                     const Vec2<Float>& u_pixel, const Vec2<Float>& u_lens);

}  // namespace DELRAY_ISA
}  // namespace delray
