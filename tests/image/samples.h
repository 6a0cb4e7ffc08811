#pragma once

#include "image/image_file.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace delray::test {

using Levels = std::vector<uint8_t>;

// make_files.py writes these with other programs' encoders, and says what they hold.
inline std::filesystem::path sample(const std::string& name) {
  return std::filesystem::path(DELRAY_SOURCE_DIR) / "tests/image/files" / name;
}

// Reads the bytes from a file named "picture".
inline ImageFile decoded(const std::string& bytes) {
  return read_image_file(Scratch().write("picture", bytes));
}

}  // namespace delray::test
