#include "image/tone_map.h"

#include <cmath>

#include "core/threads.h"
#include "image/formats.h"
#include "image/tone_map_kernels.h"

namespace delray {
namespace {

constexpr float kDisplayGamma = 1 / 2.2f;

Image apply_curve(const Image& image, ToneMap curve, float gamma) {
  Image result(image.width(), image.height(), image.channels());
  parallel_for(image.height(),
               [&](int y) { DELRAY_DISPATCH(tone_map_row)(image, y, curve, gamma, result); });
  return result;
}

}  // namespace

Image tone_mapped(const Image& image, ToneMap curve) {
  return apply_curve(image, curve, kDisplayGamma);
}

// Reinhard's curve and the filmic one shape the picture for a display of gamma 2.2. A viewer is to
// undo only that gamma.
int32_t png_gamma_of(ToneMap curve) {
  if (curve == ToneMap::srgb) return kSrgbGamma;
  return curve == ToneMap::linear ? kPngUnit : int32_t(std::lround(kDisplayGamma * kPngUnit));
}

Image png_encoded(const Image& image, int32_t png_gamma) {
  return apply_curve(image, png_gamma == kSrgbGamma ? ToneMap::srgb : ToneMap::gamma,
                     float(png_gamma) / kPngUnit);
}

float srgb_to_linear(float encoded) {
  return float(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4));
}

}  // namespace delray
