#pragma once

#include <vector>

#include "core/records.h"
#include "shading/camera.h"

namespace delray {

// Offsets from a pixel's centre at evenly spaced quantiles of the filter, which is importance
// sampled. A filter with negative lobes is cut off where its integral first
// reaches its final value, so that every sample has weight 1.
std::vector<float> filter_quantiles(PixelFilter filter);
// The density of those offsets. It is 0 for the dirac filter.
float filter_density(const std::vector<float>& quantiles, float offset);

namespace DELRAY_ISA {

struct CameraRay {
  Vec origin, direction;
  Mask clear;  // of the cat's-eye stop
};

CameraRay camera_ray(const Camera& camera, const std::vector<float>& quantiles, Int x, Int y,
                     const Vec2<Float>& u_pixel, const Vec2<Float>& u_lens);

struct FilmPoint {
  Float x, y;                  // whole numbers at the pixels' centres
  Float pixels_per_steradian;  // 0 if the camera casts no such ray
};

// The inverse of camera_ray.
FilmPoint film_point(const Camera& camera, const Vec& origin, const Vec& direction);

}  // namespace DELRAY_ISA
}  // namespace delray
