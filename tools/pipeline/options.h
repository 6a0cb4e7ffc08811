#pragma once

// What render, reference and merge can be asked, and the one table that reads it from text.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "frame/frame_file.h"
#include "pipeline/scene_input.h"

namespace delray {

// Higher seeds are those of the batches, which therefore never meet a render's samples.
inline constexpr uint64_t kMaxSeed = 999'999'999'999;
inline constexpr int kTevPort = 14158;
inline constexpr const char* kRestartHelp =
    "Replace a reference or an unfinished frame at the output";

// What is left empty comes from the scene.
struct RenderOptions : Goal {
  SceneInput scene;
  std::vector<std::string> overrides;
  uint64_t seed = 0;
  Window crop;
  bool gradients = true;

  std::string reconstruct;
  std::string prior;
  bool intermediates = false;
  std::vector<std::string> blurs;  // "none" stands for no blur, whatever the scene says

  std::vector<std::filesystem::path> outputs;
  bool scene_outputs = false;  // with no outputs, use the scene's names rather than write nothing
  Layers layers = Layers::all;
  std::filesystem::path stats;

  bool resume = false;
  bool restart = false;
  std::optional<double> checkpoint_seconds;
  bool preview = false;
  int preview_port = kTevPort;
};

enum class Task { render, reference, merge };

struct Option {
  std::string name;  // without its dashes
  std::string form;  // of the value; empty for a flag
  std::string help;
  // Throws UsageError.
  std::function<void(RenderOptions&, const std::string& value)> apply;
  bool repeats = false;
};

std::vector<Option> options_of(Task task);

// Throws UsageError unless a render can be asked for these samples.
void check_samples(SampleRange range);

}  // namespace delray
