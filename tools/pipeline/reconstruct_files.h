#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "frame/frame_file.h"
#include "reconstruct/reconstruct.h"

namespace delray {

// The option that gives a layer as a file of its own, such as "--mixed-primal".
std::string buffer_option(const Layer& layer);

// Empty names and a zero `spp` stand for what was not given.
struct ReconstructRequest {
  std::string frame;
  std::map<std::string, std::string> buffers;  // file by option
  int64_t spp = 0;

  std::string method;
  std::string prior;
  bool intermediates = false;

  std::vector<std::filesystem::path> outputs;
  Layers layers = Layers::all;
  bool restart = false;
};

// Returns the frame that it wrote.
Frame reconstruct_files(const ReconstructRequest& request, const Notify& notify);

}  // namespace delray
