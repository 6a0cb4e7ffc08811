#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace delray {

std::string read_file(const std::filesystem::path& path);

// 32 hexadecimal digits that differ for different bytes, and are the same on every machine.
std::string digest(std::string_view bytes);

// Whether two names lead to one file that exists.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

// "a.exr" as "a-1.exr". Number 0 leaves the name as it is.
std::filesystem::path numbered(const std::filesystem::path& path, int number);
// The first of those names that nothing has.
std::filesystem::path unused_name(const std::filesystem::path& path);

}  // namespace delray
