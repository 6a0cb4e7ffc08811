#pragma once

#include <memory>

#include "blur/separable.h"
#include "core/dispatch.h"

namespace delray {

// A cache line, which is also the widest vector.
inline constexpr int kLineFloats = 16;

// From `begin` up to but not including `end`.
struct IndexRange {
  int begin = 0, end = 0;
};

// An AxisFilter laid out for one size. Positions count from the start of output 0's window.
struct AxisPlan {
  const AxisFilter* filter = nullptr;
  int groups = 0;
  std::vector<int> source;  // by position: the input there, once edges are resolved
  // By output, when the resolution changes.
  std::vector<int> starts;
  std::vector<const float*> weights;

  // What these groups of outputs read.
  IndexRange positions(IndexRange outputs) const;
  IndexRange inputs(IndexRange outputs) const;
};

struct SeparableJob {
  Pixels<const float> from;  // kLineFloats can be read from the start of each row
  Pixels<float> to;
  AxisPlan horizontal, vertical;
  bool past_cache = false;  // the output is too large to be worth caching
  int widest_tile = 0;      // in input pixels
};

// Makes a rectangle of one plane's groups. `scratch` is kept from call to call within a job.
DELRAY_KERNEL(void filter_tile(const SeparableJob& job, int plane, IndexRange across,
                               IndexRange down, std::unique_ptr<float[]>& scratch));

}  // namespace delray
