#pragma once

// A frame's raw layers and settings, by name.

#include <array>
#include <string>

#include "core/text.h"
#include "image/frame.h"

namespace delray {

struct RawLayer {
  const char* name;  // as in the frame EXR
  Image Frame::* image;
};

inline constexpr std::array<RawLayer, 13> kRawLayers = {{
    {"primal", &Frame::primal},
    {"emission", &Frame::emission},
    {"mixed_primal", &Frame::mixed_primal},
    {"dx", &Frame::dx},
    {"dy", &Frame::dy},
    {"albedo", &Frame::albedo},
    {"normal", &Frame::normal},
    {"Z", &Frame::depth},
    {"primal_variance", &Frame::primal_variance},
    {"dx_variance", &Frame::dx_variance},
    {"dy_variance", &Frame::dy_variance},
    {"albedo_variance", &Frame::albedo_variance},
    {"normal_variance", &Frame::normal_variance},
}};

// The memory that its images take.
inline double bytes_of(const Frame& frame) {
  int channels = frame.color.channels();
  for (const RawLayer& layer : kRawLayers) channels += (frame.*layer.image).channels();
  for (const auto& layer : frame.extra_layers) channels += layer.second.channels();
  return Image::bytes(frame.window, channels);
}

// Settings that count something over all of a frame's samples.
inline constexpr const char* kRaysSetting = "rays";
inline constexpr const char* kBadSamplesSetting = "bad_samples";

inline int64_t tally(const Frame& frame, const char* key) {
  return parse_number<int64_t>(setting(frame, key)).value_or(0);
}

inline void add_to_tally(Frame& frame, const char* key, int64_t count) {
  frame.settings[key] = std::to_string(uint64_t(tally(frame, key)) + uint64_t(count));
}

}  // namespace delray
