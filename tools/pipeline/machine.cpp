#include "pipeline/machine.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <vector>

#include "image/text.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// The folders of this process's control groups and of their ancestors, any of which may set a
// limit. A container sees its own group as the root.
std::vector<fs::path> control_groups(const fs::path& root, std::string_view controller) {
  std::vector<fs::path> folders;
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, names, group;
       getline(file, id, ':') && getline(file, names, ':') && getline(file, group);) {
    // Version 2 names no controllers.
    if (!names.empty() && std::ranges::count(split(names, ','), controller) == 0) continue;
    folders.push_back(root / "sys/fs/cgroup" / names);
    for (const fs::path& part : fs::path(group).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

// The given word of a file. No limit is written "max" or -1.
double limit_in(const fs::path& path, int place = 0) {
  std::ifstream file(path);
  std::string word;
  for (int i = 0; i <= place; ++i) file >> word;
  const double value = parse_number<double>(word).value_or(0);
  return value > 0 ? value : kUnlimited;
}

// From a line such as "MemAvailable: 1024 kB".
double bytes_in(const fs::path& path, std::string_view label, double otherwise) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (double kilobytes = 0; word == label && file >> kilobytes) return 1024 * kilobytes;
  }
  return otherwise;
}

}  // namespace

int default_threads(const fs::path& root) {
  std::vector<cpu_set_t> mask(8);
  const size_t size = mask.size() * sizeof(cpu_set_t);
  sched_getaffinity(0, size, mask.data());
  double cores = CPU_COUNT_S(size, mask.data());
  const auto apply = [&](double quota, double period) {
    if (period < kUnlimited) cores = std::min(cores, std::ceil(quota / period));
  };
  for (const fs::path& group : control_groups(root, "cpu")) {
    apply(limit_in(group / "cpu.max"), limit_in(group / "cpu.max", 1));
    apply(limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us"));
  }
  return std::max(int(cores), 1);
}

double available_memory(const fs::path& root) {
  const fs::path machine = root / "proc/meminfo", process = root / "proc/self/status";
  double bytes = bytes_in(machine, "MemAvailable:", kUnlimited) + bytes_in(machine, "SwapFree:", 0);
  const double used = bytes_in(process, "VmRSS:", 0);
  for (const fs::path& group : control_groups(root, "memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      bytes = std::min(bytes, limit_in(group / name) - used);
    }
  }
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::max(std::min(bytes, double(address_space.rlim_cur) - bytes_in(process, "VmSize:", 0)),
                  0.0);
}

double peak_memory() { return bytes_in("/proc/self/status", "VmHWM:", 0); }

}  // namespace delray
