#pragma once

// All that a render decides, and all that it can find wrong, before the first sample.

#include <memory>

#include "pipeline/accumulator.h"
#include "pipeline/finishing.h"
#include "pipeline/open_scene.h"
#include "pipeline/outputs.h"

namespace delray {

struct Plan {
  Outputs outputs;
  // Null if `saved` has no raw layers, and is the result as it stands.
  std::shared_ptr<OpenScene> scene{};
  Finishing finishing{};
  Sampling sampling{};
  Frame blank{};
  Frame saved{};  // to continue from; it may have no samples

  Goal asked{};  // by the options or by the saved frame; it may be empty
  Goal goal{};   // the same with the defaults filled in, so that it has samples
};

Plan plan_render(const RenderOptions& options, bool reference, const Notify& notify);

// Whether the header shows that the goal's samples or its error are reached.
bool is_met(const Goal& goal, const FrameHeader& header);

}  // namespace delray
