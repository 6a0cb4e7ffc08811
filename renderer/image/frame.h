#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/text.h"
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

inline constexpr const char* kStandardErrorLayer = "standard_error";
// Marks a frame that is short of its goal because it is a checkpoint.
inline constexpr const char* kUnfinishedSetting = "unfinished";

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

inline bool is_unfinished(const Frame& frame) {
  return frame.settings.contains(kUnfinishedSetting);
}

// Empty unless the frame has an estimate of its error.
inline std::optional<double> stated_relmse(const Frame& frame) {
  return parse_number<double>(setting(frame, "relmse"));
}

// Of tracing, summed over all runs and shares.
inline double render_seconds(const Frame& frame) {
  const auto found = frame.seconds.find("render");
  return found == frame.seconds.end() ? 0 : found->second;
}

// The oldest release that is known to trace the frame's picture of its scene.
inline constexpr const char* kRulesSetting = "rules";
inline constexpr const char* kFirstRules = "0.1";
inline constexpr const char* kLatestRules = "0.2";

// Whether it has samples of delray 0.1, which did not record its rules.
inline bool predates_rules(const Frame& frame) {
  return !frame.scene_hash.empty() && frame.spp() > 0 && !frame.settings.contains(kRulesSetting);
}

// Whether `frame` was traced by a release whose picture of the scene is not the one in `other`.
inline bool is_outdated(const Frame& frame, const Frame& other) {
  return predates_rules(frame) && other.settings.contains(kRulesSetting) &&
         setting(other, kRulesSetting) != kFirstRules;
}

inline std::string describe_outdated(const std::string& name) {
  return name +
         " is from delray 0.1, which traced the glass, coincident faces or tilted normals of this "
         "scene differently";
}

inline bool same_rules(const Frame& a, const Frame& b) {
  return !is_outdated(a, b) && !is_outdated(b, a);
}

inline bool same_view(const Frame& a, const Frame& b) {
  return a.scene_hash == b.scene_hash && a.window == b.window && a.full_width == b.full_width &&
         a.full_height == b.full_height;
}

// Whether a sample index stands for the same paths in both.
inline bool same_sampling(const Frame& a, const Frame& b) {
  return same_view(a, b) && same_rules(a, b) && a.seed == b.seed &&
         setting(a, "sequence") == setting(b, "sequence") &&
         setting(a, "integrator") == setting(b, "integrator");
}

}  // namespace delray
