#pragma once

// A frame's raw layers and settings, by name.

#include <array>
#include <string>

#include "image/frame.h"
#include "image/text.h"

namespace delray {

struct RawLayer {
  const char* name;  // as in the frame EXR
  Image Frame::*image;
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

// All but the images.
inline Frame header_of(const Frame& frame) {
  Frame header;
  header.window = frame.window;
  header.full_width = frame.full_width;
  header.full_height = frame.full_height;
  header.seed = frame.seed;
  header.samples = frame.samples;
  header.tone_map = frame.tone_map;
  header.scene_hash = frame.scene_hash;
  header.settings = frame.settings;
  header.seconds = frame.seconds;
  return header;
}

// Empty if the frame has no such setting.
inline std::string setting(const Frame& frame, const std::string& key) {
  const auto found = frame.settings.find(key);
  return found == frame.settings.end() ? "" : found->second;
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
