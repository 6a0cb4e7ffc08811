#pragma once

#include "core/dispatch.h"
#include "transport/wave.h"

namespace delray {

// Leaves each base's radiance in wave.paths, with its guides and, for gradients, its pairings.
DELRAY_KERNEL(void trace_wave(const View& view, const Job& job, Wave& wave));

}  // namespace delray
