#pragma once

#include "shading/lights.h"

namespace delray {

// Gives each emitter that has a texture the mean radiance of its own part of that, and cells to
// sample it by where it is uneven.
void survey_textures(Lights& lights);

}  // namespace delray
