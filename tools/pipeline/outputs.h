#pragma once

// The files that a render writes, and the unfinished frame that may be among them.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "pipeline/options.h"

namespace delray {

// Marks a frame that is short of its goal because it is a checkpoint.
inline constexpr const char* kUnfinishedSetting = "unfinished";

// The names that a scene gives, in the working directory. They are numbered if need be, so that
// none is that of a file that delray did not write, or of a reference.
std::vector<std::filesystem::path> scene_outputs(const std::filesystem::path& scene,
                                                 const std::vector<std::string>& names,
                                                 const Notify& notify);

class Outputs {
 public:
  // Throws unless every file can be written.
  Outputs(std::vector<std::filesystem::path> files, Layers layers);

  const std::vector<std::filesystem::path>& files() const { return files_; }
  // Where the raw layers are saved: the first EXR that holds them, or else a file beside the first
  // output. Empty if there are no outputs.
  const std::filesystem::path& frame_file() const { return frame_file_; }

  // Throws if writing would lose an unfinished frame that is not among `read`.
  void protect_unfinished(const std::vector<std::filesystem::path>& read) const;
  // The file to continue from, if any.
  std::optional<std::filesystem::path> saved_frame() const;

  // Writes the frame file first. One that is not an output is kept only if `resumable`.
  void write(const Frame& frame, bool resumable) const;

 private:
  std::vector<std::filesystem::path> candidates() const;

  std::vector<std::filesystem::path> files_;
  Layers layers_;
  std::filesystem::path frame_file_;
};

// Whether two names lead to one file that exists.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace delray
