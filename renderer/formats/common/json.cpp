#include "formats/common/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "scene/limits.h"
#include "scene/report.h"

namespace delray {
namespace {

using Kind = Json::Kind;

struct Lines {
  int current = 1;
  int of_last_token = 1;  // the parser reads one character past a number
};

// The parser's events carry no position, so the iterator that feeds it counts lines.
struct CountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  Lines* lines;

  reference operator*() const { return *at; }
  CountingIterator& operator++() {
    if (*at == '\n') ++lines->current;
    if (static_cast<unsigned char>(*at) > ' ') lines->of_last_token = lines->current;
    ++at;
    return *this;
  }
  bool operator==(const CountingIterator& other) const { return at == other.at; }
};

// Receives nlohmann's SAX events.
class Builder {
 public:
  Builder(const Lines& lines, const std::string& source) : lines_(lines), source_(source) {}

  Json take() { return std::move(root_); }

  bool null() { return add({}); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(int64_t value) { return add(double(value)); }
  bool number_unsigned(uint64_t value) { return add(double(value)); }
  bool number_float(double value, const std::string&) { return add(value); }
  bool string(std::string& value) { return add(value); }
  bool binary(nlohmann::json::binary_t&) { return false; }
  bool key(std::string& name) {
    key_ = name;
    return true;
  }
  bool start_object(size_t) { return open(Json::object()); }
  bool start_array(size_t) { return open(Json::array()); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool parse_error(size_t, const std::string&, const std::exception& error) {
    const std::string_view what = error.what();  // "[json.exception.ID] message"
    fail_at({source_, lines_.of_last_token}, std::string(what.substr(what.find(' ') + 1, 300)));
  }

 private:
  Json& place(Json value) {
    value.line = lines_.of_last_token;
    value.key = std::exchange(key_, {});
    if (open_.empty()) return root_ = std::move(value);
    return open_.back()->items.emplace_back(std::move(value));
  }
  bool add(Json value) {
    place(std::move(value));
    return true;
  }
  bool open(Json value) {
    if (std::ssize(open_) == limits::kJsonDepth) {
      fail_at({source_, lines_.current},
              fmt::format("nested deeper than the limit of {} levels", limits::kJsonDepth));
    }
    open_.push_back(&place(std::move(value)));
    return true;
  }

  const Lines& lines_;
  const std::string& source_;
  Json root_;
  std::vector<Json*> open_;
  std::string key_;
};

// The place of the last character of the string or comment that starts at `at`.
size_t end_of_string(std::string_view text, size_t at) {
  for (++at; at < text.size() && text[at] != '"'; ++at) at += size_t(text[at] == '\\');
  return at;
}

size_t end_of_comment(std::string_view text, size_t at) {
  if (text.substr(at).starts_with("/*")) return std::min(text.find("*/", at + 2), text.size()) + 1;
  return std::min(text.find_first_of("\r\n", at), text.size());
}

// The parser refuses a comma after the last item. A space in its place keeps lines and columns.
std::string without_trailing_commas(std::string_view text) {
  std::string result(text);
  char last = ',';        // spaces and comments apart
  char* comma = nullptr;  // if that is a comma, and follows an item
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '/') at = end_of_comment(text, at);
    if (c == '/' || static_cast<unsigned char>(c) <= ' ') continue;
    if (comma != nullptr && (c == ']' || c == '}')) *comma = ' ';
    comma = c == ',' && last != ',' && last != '[' && last != '{' ? &result[at] : nullptr;
    if (c == '"') at = end_of_string(text, at);
    last = c;
  }
  return result;
}

using OnInvalid = nlohmann::json::error_handler_t;

std::string quote(std::string_view text, OnInvalid on_invalid = OnInvalid::replace) {
  return nlohmann::json(text).dump(-1, ' ', false, on_invalid);
}

enum class Names { as_typed, as_fixed };

// A negative depth asks for the canonical form.
void write(const Json& json, int depth, Names names, std::string& out) {
  if (json.kind == Kind::null) out += "null";
  if (json.kind == Kind::canonical) out += json.text;
  if (json.kind == Kind::boolean) out += json.flag ? "true" : "false";
  if (json.kind == Kind::number) fmt::format_to(std::back_inserter(out), "{}", json.number);
  if (json.kind == Kind::string) {
    out += quote(names == Names::as_typed || json.fixed_name.empty() ? json.text : json.fixed_name);
  }
  if (json.kind != Kind::array && json.kind != Kind::object) return;

  const bool object = json.kind == Kind::object, canonical = depth < 0;
  std::vector<const Json*> items;
  bool nested = object && !json.items.empty();
  for (const Json& item : json.items) {
    items.push_back(&item);
    nested |= !item.items.empty();
  }
  if (object && canonical) {
    std::stable_sort(items.begin(), items.end(), [](auto a, auto b) { return a->key < b->key; });
  }
  const bool one_line = canonical || !nested;
  out += object ? '{' : '[';
  for (const Json* item : items) {
    if (item != items.front()) out += one_line ? ", " : ",";
    if (!one_line) out += '\n' + std::string(2 * depth + 2, ' ');
    if (object) out += quote(item->key) + ": ";
    write(*item, canonical ? depth : depth + 1, names, out);
  }
  if (!one_line) out += '\n' + std::string(2 * depth, ' ');
  out += object ? '}' : ']';
}

}  // namespace

Json Json::array(std::vector<Json> items) {
  Json json;
  json.kind = Kind::array;
  json.items = std::move(items);
  return json;
}

Json Json::object(std::initializer_list<std::pair<const char*, Json>> members) {
  Json json;
  json.kind = Kind::object;
  for (const auto& [name, value] : members) json.set(name, value);
  return json;
}

const Json* Json::find(std::string_view name) const {
  if (kind != Kind::object) return nullptr;
  const auto found = std::ranges::find(items, name, &Json::key);
  return found == items.end() ? nullptr : &*found;
}

Json& Json::set(std::string_view name, Json value) {
  value.key = name;
  if (Json* member = find(name)) return *member = std::move(value);
  return items.emplace_back(std::move(value));
}

Json parse_json(std::string_view text, const std::string& source) {
  if (text.substr(0, 4).contains('\0')) {
    throw Error("{}: this is UTF-16 or binary; save it as UTF-8 text", source);
  }
  const std::string strict = without_trailing_commas(text);
  Lines lines;
  Builder builder(lines, source);
  nlohmann::json::sax_parse(CountingIterator{strict.data(), &lines},
                            CountingIterator{strict.data() + strict.size(), &lines}, &builder,
                            nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return builder.take();
}

std::string as_utf8(std::string_view text) {
  if (quote(text) == quote(text, OnInvalid::ignore)) return std::string(text);
  std::string result;
  for (const unsigned char c : text) {
    if (c >= 0x80) result += char(0xC0U | c >> 6U);
    result += char(c & (c >= 0x80 ? 0xBFU : 0xFFU));
  }
  return result;
}

std::string format_json(const Json& json) {
  std::string out;
  write(json, 0, Names::as_typed, out);
  return out + '\n';
}

std::string canonical_json(const Json& json) {
  std::string out;
  write(json, -1, Names::as_fixed, out);
  return out;
}

void reduce_to_canonical(Json& json) {
  json.text = canonical_json(json);
  json.kind = Kind::canonical;
  json.items = std::vector<Json>();
}

bool typed_alike(const Json& a, const Json& b) {
  std::string first, second;
  write(a, -1, Names::as_typed, first);
  write(b, -1, Names::as_typed, second);
  return first == second;
}

}  // namespace delray
