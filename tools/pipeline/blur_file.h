#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"

namespace delray {

struct BlurRequest {
  std::filesystem::path input;
  std::vector<std::string> specs;
  std::vector<std::filesystem::path> outputs;
  bool restart = false;
};

// Applies the blurs in turn. A frame EXR stays a frame, and a PNG keeps its bit depth.
void blur_file(const BlurRequest& request, const Notify& notify);

}  // namespace delray
