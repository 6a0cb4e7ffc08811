#pragma once

// A study's images: what they are called, and what made them.

#include <optional>

#include "frame/holding.h"
#include "study/method.h"

namespace delray {

// A sample count, or else a budget in seconds.
struct StudyLevel {
  int64_t spp = 0;
  double budget = 0;

  std::string label() const;
  auto operator<=>(const StudyLevel&) const = default;
};

std::filesystem::path snapshot_folder(const std::filesystem::path& study);
std::filesystem::path share_folder(const std::filesystem::path& study, uint64_t seed);
std::filesystem::path image_file(const std::filesystem::path& study, const std::string& method,
                                 const StudyLevel& level, uint64_t seed);

// Records the build and the threads in the header.
void label_build(FrameHeader& frame);
// Also records all else that the image depends on, beside the scene and the samples.
void label_image(FrameHeader& frame, const StudyMethod& method);
bool is_of_this_build(const Holding& holding);

// A digest of what a method takes from outside delray: masks, and Open Image Denoise. Empty if
// one of them is not to be had here.
std::optional<std::string> ingredients_of(const StudyMethod& method);
// Whether an image was made from other ingredients than these.
bool has_other_ingredients(const FrameHeader& header,
                           const std::optional<std::string>& ingredients);

struct Snapshot {
  std::filesystem::path file;
  std::string method;
  StudyLevel level;
  Holding holding;
};

// The images in a study's folder, in the order of their names.
std::vector<Snapshot> find_snapshots(const std::filesystem::path& study);

}  // namespace delray
