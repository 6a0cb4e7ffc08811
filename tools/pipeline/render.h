#pragma once

// Rendering from a scene file to the output files: what the command line and Python both call.

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/error.h"
#include "pipeline/options.h"

namespace delray {

struct Order;

struct Progress {
  int64_t spp = 0;
  double fraction = 0;
  double seconds_left = 0;  // 0 if not known
};

// Such as " 25%  16 spp  0:01:30 left".
std::string describe(const Progress& progress);

// All are called on the thread that called render.
struct RenderHooks {
  Notify notify = [](const std::string&) {};
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  // Asked between passes. If true, the render saves its samples and throws Stopped.
  std::function<bool()> should_stop = [] { return false; };
  // If given, it has the samples traced elsewhere. See pipeline/farm.h.
  std::function<void(const Order&)> farm;
};

class Stopped : public Error {
 public:
  using Error::Error;
};

struct RenderResult {
  Frame frame;
  int64_t rays = 0;                       // of this run
  std::map<std::string, double> seconds;  // of this run: load, render, reconstruct, post, write
  std::vector<std::filesystem::path> written;
  std::vector<std::filesystem::path> inputs;  // the scene's files, and masks
};

// Loads, traces, reconstructs, blurs and writes. With outputs it also saves checkpoints.
RenderResult render(const RenderOptions& options, const RenderHooks& hooks);

// The same for an unbiased image, from samples that no render has. The frame gets a
// `standard_error`, and its estimated error as `relmse`. Unless options.restart is set,
// a reference that the output holds is read, and continued if it is short of the goal.
RenderResult reference(const RenderOptions& options, const RenderHooks& hooks);

}  // namespace delray
