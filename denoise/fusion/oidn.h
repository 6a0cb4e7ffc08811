#pragma once

// The only code that knows Open Image Denoise, which is optional.

#include "grid/grid.h"

namespace delray {

// Its high-quality filter for ray tracing, on the processor. `color` is at the standard exposure.
// Throws Error, which says how to get the library, if it is absent.
Grid denoise_with_oidn(const Grid& color, const Grid& albedo, const Grid& normal);

// Empty if this build has none.
const char* oidn_version();

}  // namespace delray
