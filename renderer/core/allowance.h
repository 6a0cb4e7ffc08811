#pragma once

// What Linux lets this process use. `root` stands for "/".

#include <filesystem>
#include <string>
#include <string_view>

namespace delray {

// The container's CPU quota in cores, rounded up. Infinite if there is none.
double cpu_quota(const std::filesystem::path& root = "/");

// Bytes that can still be had, within the limits of the machine, the container and `ulimit`.
double available_memory(const std::filesystem::path& root = "/");
double peak_memory();

// Such as "1.5 GB" or "93 kB".
std::string describe_bytes(double bytes);

// Throws unless that much more can be had: "`work` needs about 2.0 GB of memory...: `advice`".
void require_memory(double bytes, std::string_view work, std::string_view advice = {});

}  // namespace delray
