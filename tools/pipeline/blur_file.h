#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace delray {

// Applies the blurs in turn. A frame EXR stays a frame, and a PNG keeps its bit depth.
void blur_file(const std::filesystem::path& input, const std::vector<std::string>& specs,
               const std::vector<std::filesystem::path>& outputs);

}  // namespace delray
