#include "core/allowance.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <limits>
#include <vector>

#include "core/error.h"
#include "core/text.h"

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
    if (!names.empty() && !std::ranges::contains(split(names, ','), controller)) continue;
    folders.push_back(root / "sys/fs/cgroup" / names);
    for (const fs::path& part : fs::path(group).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

// The given word of a file. No limit is written "max" or -1.
double number_in(const fs::path& path, double otherwise = kUnlimited, int place = 0) {
  std::ifstream file(path);
  std::string word;
  for (int i = 0; i <= place; ++i) file >> word;
  const double value = parse_number<double>(word).value_or(0);
  return value > 0 ? value : otherwise;
}

// From a line such as "MemAvailable: 1024 kB" or "active_file 4096".
double number_after(const fs::path& path, std::string_view label, double otherwise = 0) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (double value = 0; word == label && file >> value) return value;
  }
  return otherwise;
}

// The two versions' names for a group's files and counts.
struct MemoryNames {
  const char *limit, *usage;
  std::array<const char*, 3> reclaimable;
};
constexpr std::array kMemoryNames = {
    MemoryNames{
        "memory.max", "memory.current", {"active_file", "inactive_file", "slab_reclaimable"}},
    MemoryNames{"memory.limit_in_bytes",
                "memory.usage_in_bytes",
                {"total_active_file", "total_inactive_file", ""}}};

// Every process of the group counts. Cached files do not, since the kernel drops them on demand.
double room_in(const fs::path& group, const MemoryNames& names, double own_bytes) {
  const double limit = number_in(group / names.limit);
  if (limit == kUnlimited) return limit;
  double used = number_in(group / names.usage, 0);
  for (const char* label : names.reclaimable) used -= number_after(group / "memory.stat", label);
  return limit - std::max(used, own_bytes);
}

}  // namespace

double cpu_quota(const fs::path& root) {
  double cores = kUnlimited;
  const auto apply = [&](double quota, double period) {
    if (period < kUnlimited) cores = std::min(cores, std::ceil(quota / period));
  };
  for (const fs::path& group : control_groups(root, "cpu")) {
    apply(number_in(group / "cpu.max"), number_in(group / "cpu.max", kUnlimited, 1));
    apply(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us"));
  }
  return cores;
}

double available_memory(const fs::path& root) {
  const fs::path machine = root / "proc/meminfo", process = root / "proc/self/status";
  double bytes = 1024 * (number_after(machine, "MemAvailable:", kUnlimited) +
                         number_after(machine, "SwapFree:"));
  const double own_bytes = 1024 * number_after(process, "RssAnon:");
  for (const fs::path& group : control_groups(root, "memory")) {
    for (const MemoryNames& names : kMemoryNames) {
      bytes = std::min(bytes, room_in(group, names, own_bytes));
    }
  }
  for (const auto& [resource, label] :
       {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    bytes = std::min(bytes, double(limit.rlim_cur) - 1024 * number_after(process, label));
  }
  return std::max(bytes, 0.0);
}

double peak_memory() { return 1024 * number_after("/proc/self/status", "VmHWM:"); }

std::string describe_bytes(double bytes) {
  if (bytes >= 1e9) return fmt::format("{:.1f} GB", bytes / 1e9);
  return bytes >= 1e6 ? fmt::format("{:.0f} MB", bytes / 1e6)
                      : fmt::format("{:.0f} kB", bytes / 1e3);
}

void require_memory(double bytes, std::string_view work, std::string_view advice) {
  // Asking takes longer than work that is this small.
  constexpr double kNegligible = 16e6;
  if (bytes < kNegligible) return;
  if (const double available = available_memory(); bytes > available) {
    throw Error("{} needs about {} of memory, and {} is available{}{}", work, describe_bytes(bytes),
                describe_bytes(available), advice.empty() ? "" : ": ", advice);
  }
}

}  // namespace delray
