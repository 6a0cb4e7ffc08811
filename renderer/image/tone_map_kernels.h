#pragma once

#include "core/dispatch.h"
#include "image/tone_map.h"

namespace delray {

DELRAY_KERNEL(void tone_map_row(const Image& image, int y, ToneMap curve, Image& result));

}  // namespace delray
