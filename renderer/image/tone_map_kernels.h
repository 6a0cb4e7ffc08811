#pragma once

#include "core/dispatch.h"
#include "image/tone_map.h"

namespace delray {

// `gamma` is the power of the curves that have one.
DELRAY_KERNEL(void tone_map_row(const Image& image, int y, ToneMap curve, float gamma,
                                Image& result));

}  // namespace delray
