#include "commands.h"
#include "core/error.h"

namespace delray {

Work declare_reference(CLI::App& /*app*/) {
  return []() -> int { throw UsageError("reference is not available yet"); };
}

}  // namespace delray
