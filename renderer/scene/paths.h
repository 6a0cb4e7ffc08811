#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace delray {

// The regular file that `name` means in a file that lies in `folder`. Names written on Windows or
// macOS may have backslashes, the wrong letter case, Latin-1, or a folder that only their author
// had.
std::optional<std::filesystem::path> find_file(const std::filesystem::path& folder,
                                               std::string name);

// The name that a file in `folder` gives to `path`.
std::string name_from(const std::filesystem::path& folder, const std::filesystem::path& path);

bool is_mesh_file(const std::filesystem::path& path);

// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

}  // namespace delray
