#pragma once

// How each format tells that delray wrote it.

#include <string_view>

namespace delray {

inline constexpr const char* kExrProgramKey = "delray/version";
// A chunk after the header, which holds a byte in an only copy. Its last capital tells editors not
// to copy it.
inline constexpr std::string_view kPngMark = "deLR";
// PFM has no room for a comment, so the mark is this spelling of the scale, less its sign.
inline constexpr std::string_view kPfmMark = "001.0", kPfmOnlyCopyMark = "0001.0";

}  // namespace delray
