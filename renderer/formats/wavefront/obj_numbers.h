#pragma once

// The numbers and corners of OBJ statements, as tinyobjloader parses them. It takes what it can't
// read for 0, and ignores what follows a number, so the spelling is screened first.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/wavefront/wavefront.h"

namespace delray {

// Both remove the first word from `text`, and the spaces after it.
std::optional<double> take_finite(std::string_view& text);
double take_number_or_zero(std::string_view& text);

// Indices from 1, or back from the last if negative. One that is absent is 0.
struct WrittenCorner {
  int position, uv, normal;
};

// Keeps its memory from one face to the next.
class FaceParser {
 public:
  // The corners of the current statement. They last until the next call.
  std::span<const WrittenCorner> parse(const Statements& statements);

 private:
  std::string line_;
  std::vector<WrittenCorner> corners_;
};

}  // namespace delray
