#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/vector.h"

namespace delray {

// Walks the statements of an OBJ or MTL file, without what tinyobjloader misreads: a byte-order
// mark, trailing comments, continued lines and stray spaces.
class Statements {
 public:
  // `source` names the file in errors.
  Statements(std::string_view file, const std::string& source);
  // Those of one of the file's chunks.
  Statements(std::string_view chunk, std::string source, int64_t lines_before);

  bool next();
  std::string_view keyword() const { return keyword_; }
  std::string_view rest() const { return rest_; }
  int64_t line() const { return line_; }
  [[noreturn]] void fail(const std::string& message) const;

 private:
  std::string_view take_line();

  std::string_view text_;
  size_t next_line_ = 0;
  // Where the next of each is. A character that the file lacks is thus sought only once.
  size_t line_feed_, carriage_return_, hash_;
  bool line_has_hash_ = false;
  std::string source_;
  std::string joined_;
  std::string_view keyword_, rest_;
  int64_t line_ = 0;
};

// Cuts a file between statements, into chunks of at least `bytes` but for the last.
std::vector<std::string_view> split_into_chunks(std::string_view file, const std::string& source,
                                                size_t bytes);

// Removes the first word from `text`, and the spaces after it.
std::string_view take_word(std::string_view& text);

// Empty unless the whole word is a finite decimal number.
std::optional<double> parse_finite(std::string_view word);

// Removes a number from the front of `text`, if one is there. It is kept within the scene's limits.
std::optional<double> take_number(std::string_view& text);
// Removes up to three, and returns how many.
int take_numbers(std::string_view& text, Vec3d& numbers);

std::string unquoted(std::string_view name);

}  // namespace delray
