#pragma once

// The files that a render or a merge writes, and the unfinished frame that may be among them.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "frame/guard.h"
#include "pipeline/options.h"

namespace delray {

class Outputs {
 public:
  // Claims the outputs and the stats file. Throws unless every one can be written.
  Outputs(const RenderOptions& options, const Notify& notify);

  // Takes the names that a scene gives, in the working directory. They are numbered if need be, so
  // that none is that of an input, a reference, or a file that delray did not write.
  void use_scene_names(const std::filesystem::path& scene, const std::vector<std::string>& names);

  Guard& guard() { return guard_; }
  const Guard& guard() const { return guard_; }
  const std::vector<std::filesystem::path>& files() const { return files_; }
  // Where the raw layers are saved: the first EXR that holds them, or else a file beside the first
  // output. Empty if there are no outputs.
  const std::filesystem::path& frame_file() const { return frame_file_; }
  // The file to continue from, if any.
  std::optional<std::filesystem::path> saved_frame() const;

  // Throws what the guard would say to a frame that has the samples of `start` and perhaps more.
  void check(const FrameHeader& start) const;
  // Throws unless the disk has room for the outputs of a frame of this many channels.
  void require_room(const Window& window, int channels, bool checkpoints) const;

  // What becomes of the samples if no output holds them.
  enum class Samples { kept, dropped, elsewhere };
  // Tries every output, the frame file first. Returns whether the samples are now in that file.
  bool write(const Frame& frame, Samples samples, Attempts& attempts) const;
  // The same for a render's last write: if an output fails, the samples are saved somewhere else.
  // Returns a sentence that says where they are, if that needs saying.
  std::string write_last(const Frame& frame, Samples samples, Attempts& attempts) const;

 private:
  void claim(std::vector<std::filesystem::path> files);
  bool is_replaceable(const std::filesystem::path& path) const;
  bool holds_samples() const;
  void write_file(const std::filesystem::path& file, const Frame& frame, bool alone) const;

  Layers layers_;
  Notify notify_;
  Guard guard_;
  std::vector<std::filesystem::path> files_;
  std::filesystem::path frame_file_, stats_;
};

// Saves a frame that could not be written to `wanted`, under a new name: beside that, in the
// working directory, or in the temporary one. Returns a sentence that says where.
std::string rescue(const Frame& frame, const std::filesystem::path& wanted);

}  // namespace delray
