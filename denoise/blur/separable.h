#pragma once

#include <functional>
#include <vector>

#include "blur/pixels.h"

namespace delray {

// What lies beyond the row abc.
enum class Edges {
  clamp,   // aaa|abc|ccc
  mirror,  // cba|abc|cba
  wrap,    // abc|abc|abc
};

// Outputs are made this many at a time along an axis.
inline constexpr int kGroup = 8;

// A filter along one axis. Output i is made from the `span` inputs that begin at start(i) - before.
struct AxisFilter {
  int before = 0;
  int span = 1;

  // Either a weighted sum, which may change the resolution ...
  std::vector<float> weights;  // `span` for each of `up` outputs in turn
  int down = 1, up = 1;

  // ... or the mean of `box_width` inputs, at least kGroup - 1 of them, taken once or twice over.
  int box_width = 0;
  bool twice = false;

  bool is_convolution() const { return box_width == 0 && down == up; }
  int start(int output) const { return output * down / up; }
};

// Weights in proportion to weight(i), for i in [0, span).
AxisFilter normalized_filter(int before, int span, const std::function<double(int)>& weight);

// Filters down the columns, then along the rows, in one trip through memory. `to` gives the number
// of outputs, and does not overlap `from`.
//
// Nothing is ever subtracted from a sum, so an output depends on the inputs in its window alone,
// and its error is relative to their size.
void filter_separably(const Pixels<const float>& from, const Pixels<float>& to,
                      const AxisFilter& horizontal, const AxisFilter& vertical, Edges edges);

void copy_pixels(const Pixels<const float>& from, const Pixels<float>& to);

}  // namespace delray
