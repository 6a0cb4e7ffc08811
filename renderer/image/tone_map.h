#pragma once

#include <array>
#include <string_view>

#include "image/image.h"

namespace delray {

enum class ToneMap { linear, gamma, reinhard, filmic, srgb };
// In the order of the enum.
inline constexpr std::array<std::string_view, 5> kToneMapNames = {"linear", "gamma", "reinhard",
                                                                  "filmic", "srgb"};

// Turns linear light into display values from 0 to 1. NaN becomes 0. Alpha, if there is any, goes
// from premultiplied to straight.
Image tone_mapped(const Image& image, ToneMap curve);

// The inverse of ToneMap::srgb.
float srgb_to_linear(float encoded);

}  // namespace delray
