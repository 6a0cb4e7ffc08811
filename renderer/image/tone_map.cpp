#include "image/tone_map.h"

#include <cmath>

#include "core/threads.h"
#include "image/tone_map_kernels.h"

namespace delray {

Image tone_mapped(const Image& image, ToneMap curve) {
  Image result(image.width(), image.height(), image.channels());
  parallel_for(image.height(), [&](int y) {
    DELRAY_DISPATCH(tone_map_row)(image, y, curve, result);
  });
  return result;
}

float srgb_to_linear(float encoded) {
  return float(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4));
}

}  // namespace delray
