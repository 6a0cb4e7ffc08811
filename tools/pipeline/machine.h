#pragma once

// What Linux lets this process use. `root` stands for "/".

#include <filesystem>

namespace delray {

inline constexpr int kMaxThreads = 4096;

// The cores in the affinity mask, or the container's CPU quota rounded up if that is less.
int default_threads(const std::filesystem::path& root = "/");

// Bytes that can still be had, within the limits of the machine, the container and `ulimit -v`.
double available_memory(const std::filesystem::path& root = "/");

double peak_memory();

}  // namespace delray
