#pragma once

#include "core/dispatch.h"
#include "world/view.h"

namespace delray {

// Whether delray 0.1 traced another picture of this world, so that its stored samples must not be
// added to. That depends on what paths can reach, so a few thousand fixed ones look for a place
// where the rules of docs/surfaces.md decide.
DELRAY_KERNEL(bool is_revised(const View& view));

}  // namespace delray
