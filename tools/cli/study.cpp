#include "commands.h"
#include "core/error.h"

namespace delray {

Work declare_study(CLI::App& /*app*/) {
  return []() -> int { throw UsageError("study is not available yet"); };
}

}  // namespace delray
