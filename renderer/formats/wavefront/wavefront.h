#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/vector.h"

namespace delray {

// Walks the statements of an OBJ or MTL file, without what tinyobjloader misreads: a byte-order
// mark, trailing comments, continued lines and stray spaces.
class Statements {
 public:
  // `source` names the file in errors.
  Statements(std::string_view text, std::string source);

  bool next();
  std::string_view keyword() const { return keyword_; }
  std::string_view rest() const { return rest_; }
  int64_t line() const { return line_; }
  [[noreturn]] void fail(const std::string& message) const;

 private:
  std::string_view take_line();

  std::string_view text_;
  std::string source_;
  std::string joined_;
  std::string_view keyword_, rest_;
  int64_t line_ = 0;
};

// Removes the first word from `text`, and the spaces after it.
std::string_view take_word(std::string_view& text);

// A finite decimal number. tinyobjloader would take anything else for 0.
std::optional<double> parse_finite(std::string_view word);

// Removes a number from the front of `text`, if one is there. It is kept within the scene's limits.
std::optional<double> take_number(std::string_view& text);
// Removes up to three, and returns how many.
int take_numbers(std::string_view& text, Vec3d& numbers);

std::string unquoted(std::string_view name);

}  // namespace delray
