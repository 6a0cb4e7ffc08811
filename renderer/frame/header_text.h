#pragma once

// A frame's header as the text attributes of an EXR. Only here does it have keys and spellings.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "frame/header.h"
#include "image/exr.h"

namespace delray {

// Raised only when an older program would misread the file. Every older version stays readable.
inline constexpr int kFrameFormatVersion = 1;

bool is_frame(const ExrPart& part);

// The windows and the attributes, with no channels.
ExrPart exr_header(const FrameHeader& header);
// Throws, naming `path`, if the header is damaged or of a newer format. A setting whose value can't
// be read counts as unknown.
FrameHeader parse_header(const std::filesystem::path& path, const ExrPart& part);

// The attributes under settings/ and under seconds/, by the rest of their names.
std::map<std::string, std::string> settings_text(const FrameHeader& header);
std::map<std::string, double> seconds_by_stage(const FrameHeader& header);

std::string_view name_of(Integrator integrator);

}  // namespace delray
