#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "image/image.h"
#include "image/tone_map.h"

namespace delray {

// Sample indices from `begin` up to but not including `end`.
struct SampleRange {
  int64_t begin = 0, end = 0;

  bool operator==(const SampleRange&) const = default;
};

// All that sampling produced. Every image has the size of `window`; an empty one is absent.
//
// Colours are linear Rec. 709. dx(x,y) = I(x+1,y) - I(x,y) and dy(x,y) = I(x,y+1) - I(x,y), where I
// leaves out visible emission. They are zero in the last column and row of the full frame, but in
// those of a crop they reach the pixel outside it. A variance is that of the pixel's mean; with one
// sample it is the value's square.
struct Frame {
  Window window;
  int full_width = 0, full_height = 0;

  Image color;     // the final image
  Image primal;    // base paths only, less visible emission
  Image emission;  // lights that the camera sees directly
  Image primal_variance;

  // From the gradient integrator only.
  Image dx, dy, dx_variance, dy_variance;
  Image mixed_primal;  // base and offset paths: less noise, but correlated between pixels

  // At the first surface that is not mirror-like or see-through.
  Image albedo, normal, albedo_variance, normal_variance;
  Image depth;  // one channel: the path's length to there, 0 where there is none

  // Further layers by name, of one or three channels: object coverage, intermediate images.
  std::map<std::string, Image> extra_layers;

  uint64_t seed = 0;
  std::vector<SampleRange> samples;
  ToneMap tone_map = ToneMap::gamma;
  std::string scene_hash;
  std::map<std::string, std::string> settings;
  std::map<std::string, double> seconds;

  int64_t spp() const {
    int64_t count = 0;
    for (const SampleRange& range : samples) count += range.end - range.begin;
    return count;
  }
};

}  // namespace delray
