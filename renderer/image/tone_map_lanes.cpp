#include "core/lane_math.h"
#include "image/tone_map_kernels.h"

namespace delray::DELRAY_ISA {
namespace {

// For a base from 0 to 1.
DELRAY_INLINE Float power(Float base, float exponent) {
  return select(base > 1e-30f, exp(exponent * log(max(base, 1e-30f))), 0.0f);
}

DELRAY_INLINE Float apply(ToneMap curve, float gamma, Float value) {
  // Every curve has reached 1 by this bound, and NaN fails the comparison.
  const Float light = select(value > 0.0f, min(value, 1e15f), 0.0f);
  const Float clipped = min(light, 1.0f);
  switch (curve) {
    case ToneMap::linear:
      return clipped;
    case ToneMap::gamma:
      return power(clipped, gamma);
    case ToneMap::reinhard:
      return power(light / (light + 1.0f), gamma);
    case ToneMap::filmic: {
      // Hejl and Burgess-Dawson's fit to film, which includes the display's gamma.
      const Float x = max(light - 0.004f, 0.0f);
      return x * (6.2f * x + 0.5f) / (x * (6.2f * x + 1.7f) + 0.06f);
    }
    case ToneMap::srgb:
      break;
  }
  return select(clipped < 0.0031308f, 12.92f * clipped, 1.055f * power(clipped, 1 / 2.4f) - 0.055f);
}

}  // namespace

void tone_map_row(const Image& image, int y, ToneMap curve, float gamma, Image& result) {
  const int colors = image.channels() - int(has_alpha(image.channels()));
  for (int c = 0; c < image.channels(); ++c) {
    const float* in = image.row(c, y);
    const float* alpha = c < colors && colors < image.channels() ? image.row(colors, y) : nullptr;
    float* out = result.row(c, y);
    for (int x = 0; x < image.width(); x += kLanes) {
      Float value = Float::load(in + x);
      if (alpha != nullptr) {
        const Float coverage = Float::load(alpha + x);
        value = select(coverage > 0.0f, value / coverage, value);
      }
      apply(c < colors ? curve : ToneMap::linear, gamma, value).store(out + x);
    }
  }
}

}  // namespace delray::DELRAY_ISA
