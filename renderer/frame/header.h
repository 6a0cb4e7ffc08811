#pragma once

// All that a frame knows beside its images. header_text.h turns it into a file's attributes.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frame/samples.h"
#include "image/image.h"
#include "image/tone_map.h"

namespace delray {

enum class Integrator { gradient, path };

inline Integrator integrator_with(bool gradients) {
  return gradients ? Integrator::gradient : Integrator::path;
}

// No two of these have a sample in common. The last two deal their samples to batches.
enum class Sequence { plain, batches, reference };

struct Release {
  int major = 0, minor = 0;

  bool operator==(const Release&) const = default;
};

// The releases that changed the rules by which a scene is traced.
inline constexpr Release kFirstRules = {0, 1}, kLatestRules = {0, 2};

// When to stop: at the first of these that is met.
struct Goal {
  std::optional<SampleRange> samples;
  std::optional<double> seconds;       // of tracing
  std::optional<double> target_error;  // a reference's relMSE

  bool empty() const { return !samples && !seconds && !target_error; }
  bool operator==(const Goal&) const = default;
};

// A reference's estimated relMSE at one point on the way to its target.
struct ErrorCheck {
  int64_t spp = 0;
  double error = 0;  // infinite if there was no estimate

  bool operator==(const ErrorCheck&) const = default;
};

// What made an image of a study.
struct StudyLabel {
  std::optional<std::string> method;
  std::optional<int> threads;
  std::optional<std::string> build;        // a digest of delray's source
  std::optional<std::string> ingredients;  // one of what the method takes from outside delray

  bool operator==(const StudyLabel&) const = default;
};

// Each is empty if the frame has not been through that stage.
struct StageSeconds {
  std::optional<double> load, render, reconstruct, post;
  std::map<std::string, double> unknown;  // stages that only the frame's file names

  bool operator==(const StageSeconds&) const = default;
};

struct FrameHeader {
  // The picture.
  Window window;
  int full_width = 0, full_height = 0;
  ToneMap tone_map = ToneMap::gamma;
  std::string scene_hash;
  // These tell why two scene hashes differ: the --set values, and the scene file's digest.
  std::optional<std::string> overrides, scene_digest;
  // The oldest release that is known to trace this picture of the scene. 0.1 did not record it.
  std::optional<Release> rules;

  // The samples.
  std::optional<Integrator> integrator;  // empty in a frame that was made from separate buffers
  Sequence sequence = Sequence::plain;
  uint64_t seed = 0;
  std::vector<SampleRange> samples;
  int64_t rays = 0;
  int64_t bad_samples = 0;  // NaN or infinite, and counted as black

  // The final image.
  std::string reconstruction;  // the method, with its settings
  std::vector<std::string> blurs;
  std::optional<std::filesystem::path> mask_folder;
  std::optional<double> relmse;  // estimated

  // What is left to do.
  bool unfinished = false;  // it is a checkpoint
  Goal goal;                // where --resume goes if it is not told
  std::vector<ErrorCheck> error_checks;

  StudyLabel study;
  StageSeconds seconds;
  // Settings of the frame's file that mean nothing to this release. They are written back.
  std::map<std::string, std::string> unknown_settings;

  int64_t spp() const { return count_samples(samples); }
  Window display() const { return {0, 0, full_width, full_height}; }
  // Of tracing, summed over all runs and shares.
  double render_seconds() const { return seconds.render.value_or(0); }
  // Of making the final image.
  double finishing_seconds() const {
    return seconds.reconstruct.value_or(0) + seconds.post.value_or(0);
  }

  bool operator==(const FrameHeader&) const = default;
};

// Whether it has samples of delray 0.1, which did not record its rules.
bool predates_rules(const FrameHeader& frame);
// Whether `frame` was traced by a release whose picture of the scene is not the one in `other`.
bool is_outdated(const FrameHeader& frame, const FrameHeader& other);
std::string describe_outdated(const std::string& name);
bool same_rules(const FrameHeader& a, const FrameHeader& b);

bool same_view(const FrameHeader& a, const FrameHeader& b);
// Whether a sample index stands for the same paths in both.
bool same_sampling(const FrameHeader& a, const FrameHeader& b);

}  // namespace delray
