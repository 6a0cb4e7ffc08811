#pragma once

// A frame without its images, as the attributes of an EXR.

#include "image/exr.h"
#include "image/frame.h"

namespace delray {

// Raised only when an older program would misread the file. Every older version stays readable.
inline constexpr int kFrameFormatVersion = 1;

bool is_frame(const ExrPart& part);

std::map<std::string, std::string> header_text(const Frame& frame);
// Throws, naming `path`, if the header is damaged or of a newer format.
Frame parse_header(const std::filesystem::path& path, const ExrPart& part);

}  // namespace delray
