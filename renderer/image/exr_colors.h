#pragma once

#include <filesystem>

#include "image/exr.h"
#include "image/image_file.h"

namespace delray {

// Brings the picture read from `part` to linear Rec. 709, from the colour space that the part or
// else the file's first part states. Throws if that is not one that can be converted. Data stay as
// stored. Returns whether release 0.1, which knew only chromaticities, got other pixels.
bool convert_exr_colors(const std::filesystem::path& path, const ExrPart& part,
                        const ExrPart& first, Content content, Image& image);

}  // namespace delray
