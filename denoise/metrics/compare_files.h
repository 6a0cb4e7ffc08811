#pragma once

#include <filesystem>
#include <optional>

#include "core/error.h"
#include "frame/guard.h"
#include "metrics/compare.h"

namespace delray {

// A linear image, and where it lies in the whole picture.
struct Picture {
  std::string name;  // for messages
  Image image{};
  Image standard_error{};  // in delray's references only
  Window window{}, display{};
  bool low_dynamic_range = false;  // the file holds 8 or 16 bits
  FrameHeader header{};            // if it is a frame
};

Picture read_picture(const std::filesystem::path& path);

// Cuts a picture down to a crop of it. Throws unless the two then show the same pixels.
void match_windows(Picture& a, Picture& b);

// Whether both are frames, and not of one scene.
bool are_of_different_scenes(const FrameHeader& a, const FrameHeader& b);

// A firefly is divided by its own value in relmse_floor, and one that is missing is not there at
// all. Returns the reference's estimated error if the floor is far short of it, and a corrected
// score as low as this one is therefore uncertain.
std::optional<double> error_beyond_floor(const FrameHeader& reference,
                                         const CompareOptions& options, double floor,
                                         double corrected);

// "flip" is the LDR form if both hold 8 or 16 bits. `notify` is told of whatever makes the scores
// mean less than they seem to.
Comparison compare_pictures(Picture test, Picture reference, CompareOptions options,
                            const Notify& notify);
Comparison compare_files(const std::filesystem::path& test, const std::filesystem::path& reference,
                         const CompareOptions& options, const Notify& notify);

// Writes each score's map, in colour, as NAME.png.
void write_maps(const std::filesystem::path& folder, const Comparison& comparison,
                const Guard& guard);

}  // namespace delray
