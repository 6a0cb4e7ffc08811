#include "pipeline/machine.h"

#include <sched.h>

#include <algorithm>
#include <vector>

#include "core/allowance.h"

namespace delray {
int default_threads(const std::filesystem::path& root) {
  std::vector<cpu_set_t> mask(8);
  const size_t size = mask.size() * sizeof(cpu_set_t);
  sched_getaffinity(0, size, mask.data());
  return int(std::clamp(cpu_quota(root), 1.0, double(std::max(CPU_COUNT_S(size, mask.data()), 1))));
}

}  // namespace delray
