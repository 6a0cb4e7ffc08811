#pragma once

#include "core/dispatch.h"
#include "world/view.h"

namespace delray {

// Finds where paths from the camera go, and what those places see of the world's first sky. Its
// random numbers are fixed, so the result depends on the scene and the camera alone.
DELRAY_KERNEL(SkyGuide survey_sky(const View& view));

}  // namespace delray
