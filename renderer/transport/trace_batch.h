#pragma once

#include "core/dispatch.h"
#include "transport/batch.h"

namespace delray {

// Leaves each base's radiance in batch.paths, with its guides and, for gradients, its shares.
DELRAY_KERNEL(void trace_batch(const World& world, const Job& job, Batch& batch));

}  // namespace delray
