#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "image/frame_file.h"

namespace delray {

// What is left empty comes from the scene.
struct RenderOptions {
  std::filesystem::path scene;
  std::vector<std::string> overrides;
  std::vector<std::filesystem::path> outputs;
  std::optional<SampleRange> samples;
  std::optional<double> seconds;  // of tracing
  uint64_t seed = 0;
  Window crop;
  bool gradients = true;
  std::string reconstruct;
  std::vector<std::string> blurs;
  Layers layers = Layers::all;
};

struct Progress {
  int64_t spp = 0;
  double fraction = 0;
  double seconds_left = 0;
};

struct RenderHooks {
  Notify notify = [](const std::string&) {};
  std::function<void(const Progress&)> progress = [](const Progress&) {};
};

struct RenderResult {
  Frame frame;
  int64_t rays = 0;
  std::map<std::string, double> seconds;  // of this run: load, render, reconstruct, post, write
  std::vector<std::filesystem::path> written;
};

// Loads, traces, reconstructs, blurs and writes.
RenderResult render(const RenderOptions& options, const RenderHooks& hooks);

}  // namespace delray
