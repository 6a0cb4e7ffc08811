#pragma once

#include "blur/separable.h"
#include "core/dispatch.h"

namespace delray {

// An AxisFilter laid out for one size. Positions count from the start of output 0's window.
struct AxisPlan {
  const AxisFilter* filter = nullptr;
  int groups = 0;
  std::vector<int> source;  // by position: the input there, once edges are resolved
  // By output, when the resolution changes.
  std::vector<int> starts;
  std::vector<const float*> weights;
};

struct SeparableJob {
  Pixels<const float> from;  // kGroup floats can be read from the start of each row
  Pixels<float> to;
  AxisPlan horizontal, vertical;
};

// Makes the rows of the groups [begin, end) of one plane. `scratch` is kept from call to call.
DELRAY_KERNEL(void filter_band(const SeparableJob& job, int plane, int begin, int end,
                               Image& scratch));

}  // namespace delray
