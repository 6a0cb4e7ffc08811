#include "commands.h"
#include "core/error.h"

namespace delray {

Work declare_merge(CLI::App& /*app*/) {
  return []() -> int { throw UsageError("merge is not available yet"); };
}

}  // namespace delray
