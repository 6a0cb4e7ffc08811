#pragma once

#include "core/dispatch.h"
#include "image/image.h"
#include "world/view.h"

namespace delray {

// The grey value that a frame's emission converges to, found by sampling the lights rather than the
// pixels. That pins down a small lamp, which camera rays seldom hit. It is 0 where it is not known
// to a tenth, and the image is empty if that is everywhere. It depends on no seed.
DELRAY_KERNEL(Image expected_emission(const View& view, const Window& window));

}  // namespace delray
