#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

namespace delray {

std::string read_file(const std::filesystem::path& path);

// Writes beside `path` and renames, so that a crash or a full disk leaves the old file whole.
void write_file(const std::filesystem::path& path,
                const std::function<void(std::ofstream&)>& write);

// Throws what write_file would, but before any long work is done.
void require_writable(const std::filesystem::path& path);

}  // namespace delray
