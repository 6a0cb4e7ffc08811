#pragma once

#include "pipeline/render.h"
#include "study/layout.h"

namespace delray {

// Renders those images of these seeds that the folder lacks.
void render_shares(Layout& layout, const std::vector<uint64_t>& seeds, const RenderHooks& hooks);

}  // namespace delray
