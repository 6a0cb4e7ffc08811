#pragma once

#include "core/dispatch.h"
#include "world/view.h"

namespace delray {

// A quick survey takes a seventh of the time, and indoors leaves about a third more variance.
enum class SurveyEffort { quick, full };

// Finds where paths from the camera go, and what those places see of the world's first sky. Its
// random numbers are fixed, so the result depends on the scene and the camera alone.
DELRAY_KERNEL(SkyGuide survey_sky(const View& view, SurveyEffort effort));

}  // namespace delray
