#pragma once

#include "grid/spots.h"

namespace delray::DELRAY_ISA {

inline constexpr float kMostSigma = 5;

// A Gaussian blur that averages over the pixels inside the image.
Grid smooth(const Grid& image, float sigma);

// exp(-max(distance, 0)) to 1 part in 10^4, which is ample for a filter's weight. Never zero.
DELRAY_INLINE Float falloff(Float distance) {
  const Float power = clamp(distance, 0.0f, 40.0f) * -std::numbers::log2e_v<float>;
  const Float whole = floor(power), part = power - whole;
  const Float mantissa = 1.0f + part * (0.695121f + part * (0.227645f + part * 0.077058f));
  return reinterpret<Float>(reinterpret<Int>(mantissa) + (to_int(whole) << 23));
}

}  // namespace delray::DELRAY_ISA
