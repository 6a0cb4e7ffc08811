#pragma once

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
  const char* name;
  const char* help;
  Needs needs;
  Bias bias;
  WorkingMemory memory;
  std::vector<Setting> settings;
  Grid (*run)(const Buffers&, const Reconstruction&, const Inspect&);  // null with needs.halves
};

const std::vector<Method>& methods();
// Throws UsageError.
const Method& find_method(std::string_view name);

}  // namespace delray
