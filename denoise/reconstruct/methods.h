#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "grid/buffers.h"
#include "reconstruct/prepare.h"
#include "reconstruct/reconstruct.h"

namespace delray {

struct Setting {
  const char* key;
  std::string help;  // the values that it takes, and what it does
  // Throws UsageError, whose message says what the value must be.
  std::function<void(Reconstruction&, std::string_view value)> apply;
};

enum class Bias { none, some };

// A measured upper bound.
struct WorkingMemory {
  int planes;  // one-channel grids
  bool multigrid = false;
};

struct Method {
  // Gives the frame's final image, and may add intermediate ones to it.
  using Run = std::function<Image(const Method&, Frame&, const Reconstruction&, const Notify&)>;

  const char* name;
  const char* help;
  Needs needs;
  Bias bias;
  // The integrator whose references it makes. Its result then has error bars.
  std::optional<Integrator> reference_of;
  WorkingMemory memory;
  std::vector<Setting> settings;
  Run run;
};

// The extra layers that hold a method's intermediate images are named with this.
inline constexpr std::string_view kStagePrefix = "stage_";

const std::vector<Method>& methods();
// Throws UsageError.
const Method& find_method(std::string_view name);

}  // namespace delray
