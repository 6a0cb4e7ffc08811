#include "formats/wavefront/wavefront.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "scene/limits.h"

namespace delray {
namespace {

// Takes in the NUL and Ctrl-Z that some exporters end a file with.
bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool takes_name(std::string_view keyword) {
  return keyword == "usemtl" || keyword == "newmtl" || keyword == "mtllib" ||
         keyword.starts_with("map_") || keyword == "bump" || keyword == "norm" || keyword == "refl";
}

// Names may hold a '#', as 3ds Max's "Material #25" does; a comment's stands apart.
size_t comment_start(std::string_view keyword, std::string_view rest) {
  size_t at = rest.find('#');
  if (!takes_name(keyword)) return at;
  for (; at != std::string_view::npos; at = rest.find('#', at + 1)) {
    if (at > 0 && is_blank(rest[at - 1]) && (at + 1 == rest.size() || is_blank(rest[at + 1])))
      break;
  }
  return at;
}

}  // namespace

Statements::Statements(std::string_view text, std::string source)
    : text_(text), source_(std::move(source)) {
  if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
  if (text_.substr(0, 4).contains('\0')) {
    throw Error("{}: this is UTF-16 or binary; save it as UTF-8 text", source_);
  }
}

std::string_view Statements::take_line() {
  size_t end = 0;
  while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
  const std::string_view line = text_.substr(0, end);
  text_.remove_prefix(end);
  if (!text_.empty()) text_.remove_prefix(text_.starts_with("\r\n") ? 2 : 1);
  ++line_;
  return trimmed(line);
}

bool Statements::next() {
  while (!text_.empty()) {
    std::string_view line = take_line();
    if (line.empty() || line.front() == '#') continue;
    if (line.back() == '\\' && !line.contains('#')) {
      joined_ = line;
      while (joined_.back() == '\\') {
        joined_.back() = ' ';
        joined_ += take_line();
      }
      line = trimmed(joined_);
    }
    keyword_ = take_word(line);
    // It would pass for an unknown statement, and a vertex that is skipped shifts all indices.
    if (std::ranges::any_of(keyword_, [](unsigned char c) { return c > '~'; })) {
      fail("the first word has a character that is not ASCII, such as a no-break space");
    }
    rest_ = trimmed(line.substr(0, comment_start(keyword_, line)));
    return true;
  }
  return false;
}

void Statements::fail(const std::string& message) const {
  throw Error("{}:{}: {}", source_, line_, message);
}

std::string_view take_word(std::string_view& text) {
  size_t end = 0;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word = text.substr(0, end);
  text = trimmed(text.substr(end));
  return word;
}

std::optional<double> parse_finite(std::string_view word) {
  const auto value = parse_number<double>(word.substr(word.starts_with('+')));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<double> take_number(std::string_view& text) {
  std::string_view rest = text;
  const auto number = parse_finite(take_word(rest));
  if (!number) return {};
  text = rest;
  return std::clamp(*number, -limits::kMagnitude, limits::kMagnitude);
}

int take_numbers(std::string_view& text, Vec3d& numbers) {
  for (int count = 0; count < 3; ++count) {
    const auto number = take_number(text);
    if (!number) return count;
    numbers[count] = *number;
  }
  return 3;
}

std::string unquoted(std::string_view name) {
  const bool quoted = name.size() >= 2 && name.front() == '"' && name.back() == '"';
  return std::string(quoted ? name.substr(1, name.size() - 2) : name);
}

}  // namespace delray
