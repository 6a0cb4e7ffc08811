#pragma once

#include <filesystem>

namespace delray {

// The cores in the affinity mask, or the container's CPU quota rounded up if that is less. `root`
// stands for "/".
int default_threads(const std::filesystem::path& root = "/");

}  // namespace delray
