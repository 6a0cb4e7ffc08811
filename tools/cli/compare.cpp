#include "commands.h"
#include "core/error.h"

namespace delray {

Work declare_compare(CLI::App& /*app*/) {
  return []() -> int { throw UsageError("compare is not available yet"); };
}

}  // namespace delray
