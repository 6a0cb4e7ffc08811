#pragma once

#include <filesystem>

#include "core/error.h"
#include "metrics/compare.h"

namespace delray {

// A linear image, and where it lies in the whole picture.
struct Picture {
  std::string name;  // for messages
  Image image;
  Image standard_error;  // in delray's references only
  Window window, display;
  bool low_dynamic_range = false;  // the file holds 8 or 16 bits
};

Picture read_picture(const std::filesystem::path& path);

// Cuts a picture down to a crop of it. Throws unless the two then show the same pixels.
void match_windows(Picture& a, Picture& b);

// "flip" is the LDR form if both files hold 8 or 16 bits.
Comparison compare_files(const std::filesystem::path& test, const std::filesystem::path& reference,
                         CompareOptions options, const Notify& notify);

// Writes each score's map, in colour, as NAME.png.
void write_maps(const std::filesystem::path& folder, const Comparison& comparison);

}  // namespace delray
