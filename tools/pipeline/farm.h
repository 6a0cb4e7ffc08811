#pragma once

// Tracing on other machines. The render still checks, saves, reconstructs and writes.

#include <functional>
#include <vector>

#include "pipeline/accumulator.h"

namespace delray {

// Samples for a farm to trace. It returns once it has delivered them all, or soon after `proceed`
// has said no, having delivered what it has.
struct Order {
  const Scene& scene;
  const Sampling& sampling;
  std::vector<SampleRange> ranges;

  // To be asked several times a second, with the samples that are traced but not yet delivered.
  std::function<bool(int64_t waiting)> proceed;
  // Whether a checkpoint or a preview is waiting for a delivery.
  std::function<bool()> wants_delivery;
  std::function<void(std::vector<Frame>)> deliver;
};

}  // namespace delray
