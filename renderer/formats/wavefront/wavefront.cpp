#include "formats/wavefront/wavefront.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "scene/limits.h"
#include "scene/report.h"

namespace delray {
namespace {

std::string_view without_byte_order_mark(std::string_view file, const std::string& source) {
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  if (file.substr(0, 4).contains('\0')) {
    throw Error("{}: this is UTF-16 or binary; save it as UTF-8 text", source);
  }
  return file;
}

// Where the line that ends at `end` is followed by another.
size_t after_line_break(std::string_view text, size_t end) {
  if (end >= text.size()) return text.size();
  return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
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

Statements::Statements(std::string_view file, const std::string& source)
    : Statements(without_byte_order_mark(file, source), source, 0) {}

Statements::Statements(std::string_view chunk, std::string source, int64_t lines_before)
    : text_(chunk),
      line_feed_(chunk.find('\n')),
      carriage_return_(chunk.find('\r')),
      hash_(chunk.find('#')),
      source_(std::move(source)),
      line_(lines_before) {}

inline std::string_view Statements::take_line() {
  const size_t begin = next_line_;
  const auto next = [&](char c, size_t& at) { return at < begin ? at = text_.find(c, begin) : at; };
  const size_t end = std::min({next('\n', line_feed_), next('\r', carriage_return_), text_.size()});
  line_has_hash_ = next('#', hash_) < end;
  next_line_ = after_line_break(text_, end);
  ++line_;
  return stripped({text_.data() + begin, end - begin});
}

bool Statements::next() {
  while (next_line_ < text_.size()) {
    std::string_view line = take_line();
    if (line.empty() || line.front() == '#') continue;
    if (line.back() == '\\' && !line_has_hash_) {
      joined_ = line;
      while (joined_.back() == '\\') {
        joined_.back() = ' ';
        joined_ += take_line();
      }
      line = stripped(joined_);
      line_has_hash_ = line.contains('#');
    }
    keyword_ = take_word(line);
    // It would pass for an unknown statement, and a vertex that is skipped shifts all indices.
    if (std::ranges::any_of(keyword_, [](unsigned char c) { return c > '~'; })) {
      fail("the first word has a character that is not ASCII, such as a no-break space");
    }
    rest_ = line_has_hash_ ? stripped(line.substr(0, comment_start(keyword_, line))) : line;
    return true;
  }
  return false;
}

void Statements::fail(const std::string& message) const { fail_at({source_, line_}, message); }

std::vector<std::string_view> split_into_chunks(std::string_view file, const std::string& source,
                                                size_t bytes) {
  std::string_view text = without_byte_order_mark(file, source);
  std::vector<std::string_view> chunks;
  while (!text.empty()) {
    // The first whole line that has no backslash at its end is the last of some statement.
    size_t cut = after_line_break(text, text.find_first_of("\r\n", bytes));
    for (bool continues = true; continues;) {
      const size_t end = text.find_first_of("\r\n", cut);
      continues = stripped(text.substr(cut, end - cut)).ends_with('\\');
      cut = after_line_break(text, end);
    }
    chunks.push_back(text.substr(0, cut));
    text.remove_prefix(cut);
  }
  return chunks;
}

std::string_view take_word(std::string_view& text) {
  size_t end = 0;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word = text.substr(0, end);
  text = stripped(text.substr(end));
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
