#include "formats/wavefront/obj_numbers.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>

#include "core/text.h"

namespace {

constexpr int kMostIndexDigits = 9, kTooLarge = INT_MAX;

bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }

}  // namespace

// tinyobjloader finds these before the C library's, which are slow on words of a few characters,
// and let an index overflow.
namespace tinyobj {

static int atoi(const char* text) {
  const bool is_negative = *text == '-';
  if (is_negative || *text == '+') ++text;
  unsigned value = 0;
  int digits = 0;
  for (; is_digit(text[digits]); ++digits) value = 10 * value + (text[digits] - '0');
  return digits > kMostIndexDigits ? kTooLarge : is_negative ? -int(value) : int(value);
}

[[gnu::always_inline]] static inline size_t strcspn(const char* text, std::string_view stops) {
  const char highest = std::ranges::max(stops);
  size_t length = 0;
  while (text[length] > highest ||
         (text[length] != '\0' && std::ranges::count(stops, text[length]) == 0))
    ++length;
  return length;
}

}  // namespace tinyobj

// In double precision, which the packaged library is not. Building it here also gives us its
// parsers of one number and one corner. Its readers of whole files copy each character through a
// stream, tell no line numbers, and can't be trusted with indices, triangles or names.
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>

namespace delray {
namespace {

// The length of the first word if it is spelt like -12.5 or 1.25e-07, and so short that it must be
// finite. Otherwise 0.
size_t length_if_plain(std::string_view text) {
  constexpr size_t kMostWholeDigits = 100, kMostExponentDigits = 2, kLongest = 200;
  size_t at = 0;
  const auto skip = [&](char one, char other) {
    const bool found = at < text.size() && (text[at] == one || text[at] == other);
    at += found;
    return found;
  };
  const auto skip_digits = [&](size_t most) {
    const size_t first = at;
    while (at < text.size() && is_digit(text[at])) ++at;
    return at > first && at - first <= most;
  };
  skip('-', '+');
  if (!skip_digits(kMostWholeDigits)) return 0;
  if (skip('.', '.')) skip_digits(kLongest);
  if (skip('e', 'E')) {
    skip('-', '+');
    if (!skip_digits(kMostExponentDigits)) return 0;
  }
  return at <= kLongest && (at == text.size() || is_blank(text[at])) ? at : 0;
}

double value_of(std::string_view word) {
  // After a last "e", tinyobjloader would look past the word's end. A sign changes nothing else.
  if (word.ends_with('e') || word.ends_with('E')) return value_of(std::string(word) + '+');
  double value = 0;
  tinyobj::tryParseDouble(word.data(), word.data() + word.size(), &value);
  return value;
}

// Whether it is spelt like "7 -8/2 9//3". Without branches, the compiler takes 16 bytes a step.
bool is_plain_face(std::string_view text) {
  if (text.empty() || text.back() == '/') return false;
  uint8_t is_plain = is_digit(text[0]) || text[0] == '-';
  for (size_t i = 1; i < text.size(); ++i) {
    const char c = text[i], before = text[i - 1];
    is_plain &= uint8_t(is_digit(c) | (c == '/') | ((c == ' ') & (before != '/')) |
                        ((c == '-') & ((before == ' ') | (before == '/'))));
  }
  return is_plain != 0;
}

[[noreturn]] void refuse_large_index(const Statements& statements) {
  statements.fail("an index is too large");
}

void check_face(const Statements& statements) {
  int digits = 0;
  for (const char c : statements.rest()) {
    digits = is_digit(c) ? digits + 1 : 0;
    if (digits > kMostIndexDigits) refuse_large_index(statements);
    if (digits == 0 && !std::string_view(" /-\t+").contains(c)) {
      statements.fail("a face's corners must be whole numbers, such as 7 or 7/2/3");
    }
  }
}

// After the last slash of "1// 2// 3//", tinyobjloader would read on into the next corner.
void blank_last_slashes(std::string& line) {
  for (size_t end = line.size(); end > 0; --end) {
    if (is_blank(line[end]) && line[end - 1] == '/') line[end - 1] = ' ';
  }
}

}  // namespace

[[gnu::flatten]] std::optional<double> take_finite(std::string_view& text) {
  if (const size_t length = length_if_plain(text); length > 0) {
    const double value = value_of(text.substr(0, length));
    text = stripped(text.substr(length));
    return value;
  }
  const std::string_view word = take_word(text);
  const std::optional<double> checked = parse_finite(word);
  if (!checked) return {};
  // tinyobjloader overflows on the way to such values as 0e999.
  const double value = value_of(word);
  return std::isfinite(value) ? value : checked;
}

double take_number_or_zero(std::string_view& text) { return value_of(take_word(text)); }

[[gnu::flatten]] std::span<const WrittenCorner> FaceParser::parse(const Statements& statements) {
  line_ = statements.rest();
  if (!is_plain_face(statements.rest())) {
    check_face(statements);
    blank_last_slashes(line_);
  }
  corners_.clear();
  for (const char* at = line_.c_str(); *at != '\0';) {
    if (is_blank(*at)) {
      ++at;
      continue;
    }
    const tinyobj::vertex_index_t corner = tinyobj::parseRawTriple(&at);
    if (std::max({corner.v_idx, corner.vt_idx, corner.vn_idx}) == kTooLarge) {
      refuse_large_index(statements);
    }
    corners_.emplace_back(corner.v_idx, corner.vt_idx, corner.vn_idx);
  }
  return corners_;
}

}  // namespace delray
