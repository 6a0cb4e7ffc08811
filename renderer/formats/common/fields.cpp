#include "formats/common/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <numeric>

#include "core/text.h"
#include "formats/common/paths.h"

namespace delray {
namespace {

using Kind = Json::Kind;

constexpr size_t kLongestQuote = 80;

// Levenshtein's, without regard to case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const bool differs = std::tolower(letter) != std::tolower(static_cast<unsigned char>(b[j]));
      const size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + differs});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

std::string describe(const Json& json) {
  if (json.kind == Kind::object) return "an object";
  if (json.kind == Kind::array) return fmt::format("a list of {}", json.items.size());
  return canonical_json(json).substr(0, kLongestQuote);
}

bool is_comment(std::string_view key) { return key == "comment" || key.starts_with('_'); }

}  // namespace

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr size_t kMostCompared = 2000, kMostListed = 48;
  if (candidates.empty() || candidates.size() > kMostCompared) return "";
  word = word.substr(0, kLongestQuote);
  const auto distance = [&](std::string_view name) {
    return edit_distance(word, name.substr(0, kLongestQuote));
  };
  const std::string_view nearest = std::ranges::min(candidates, {}, distance);
  if (distance(nearest) <= std::max<size_t>(2, word.size() / 2)) {
    return fmt::format("; did you mean \"{}\"?", nearest);
  }
  if (candidates.size() > kMostListed) return "";
  return fmt::format("; the choices are: {}", fmt::join(candidates, ", "));
}

bool Value::flag(bool fallback) const {
  if (is(Kind::boolean)) return json_->flag;
  expected("true or false");
  return fallback;
}

double Value::number(double fallback, Range range) const {
  if (!is(Kind::number)) {
    expected("a number");
  } else if (json_->number < range.low) {
    expected(range.low == kPositive.low ? "a number above 0"
                                        : fmt::format("at least {:g}", range.low));
  } else if (json_->number > range.high) {
    expected(fmt::format("at most {:g}", range.high));
  } else {
    return json_->number;
  }
  return fallback;
}

int64_t Value::integer(int64_t fallback, Range range) const {
  const double value = number(double(fallback), range);
  if (value == std::floor(value)) return int64_t(value);
  expected("a whole number");
  return fallback;
}

std::string Value::text(const std::string& fallback) const {
  if (is(Kind::string)) return json_->text;
  expected("text in quotes");
  return fallback;
}

Vec2<double> Value::pair(Vec2<double> fallback, Range range) const {
  if (is(Kind::number)) return {number(fallback.x, range), number(fallback.y, range)};
  if (is(Kind::array) && json_->items.size() == 2) {
    return {items()[0].number(fallback.x, range), items()[1].number(fallback.y, range)};
  }
  expected("a number or a list of 2");
  return fallback;
}

Vec3d Value::vector(Vec3d fallback, Range range) const {
  if (is(Kind::number)) return Vec3d::all(number(fallback.x, range));
  if (!is(Kind::array) || json_->items.size() != 3) {
    expected("a number or a list of 3");
    return fallback;
  }
  const std::vector<Value> parts = items();
  for (int axis = 0; axis < 3; ++axis) fallback[axis] = parts[axis].number(fallback[axis], range);
  return fallback;
}

Vec3f Value::color(float fallback, Range range) const {
  return Vec3f::from(vector(Vec3d::all(fallback), range));
}

bool Value::spells(std::string_view name) const {
  if (!is(Kind::string) || json_->text.size() != name.size() ||
      lower_case(json_->text) != lower_case(std::string(name))) {
    return false;
  }
  json_->fixed_name = name;
  return true;
}

std::optional<size_t> Value::choice(std::span<const std::string_view> names,
                                    std::initializer_list<std::string_view> lacking) const {
  if (!is(Kind::string)) {
    expected("a name in quotes");
    return {};
  }
  const auto is_spelt = [&](std::string_view name) { return spells(name); };
  const auto found = std::ranges::find_if(names, is_spelt);
  if (found != names.end()) return found - names.begin();
  if (std::ranges::any_of(lacking, is_spelt)) {
    refuse(describe(*json_));
  } else {
    fail_with_suggestion("unknown name " + describe(*json_), json_->text, names);
  }
  return {};
}

std::optional<std::filesystem::path> Value::file() const {
  if (!is(Kind::string)) {
    expected("a file's name");
    return {};
  }
  const std::filesystem::path folder = document_->file.parent_path();
  auto found = document_->finder->find(folder, json_->text);
  if (report_->unused_part) return {};
  if (!found) fail(fmt::format("cannot find the file {}", (folder / json_->text).string()));
  return found;
}

std::map<int, std::filesystem::path> Value::tiles() const {
  if (!is(Kind::string)) return {};
  auto found = document_->finder->find_tiles(document_->file.parent_path(), json_->text);
  if (report_->unused_part) found.clear();
  return found;
}

std::vector<Value> Value::items() const {
  std::vector<Value> values;
  if (!is(Kind::array)) {
    expected("a list");
    return values;
  }
  values.reserve(json_->items.size());
  for (const Json& item : json_->items) {
    values.push_back(child(&item, fmt::format("{}[{}]", path_, values.size())));
  }
  return values;
}

std::vector<Value> Value::members() const {
  std::vector<Value> values;
  if (!is(Kind::object)) {
    expected("an object");
    return values;
  }
  std::map<std::string_view, const Json*> seen;
  for (const Json& item : json_->items) {
    const Value value = child(&item, path_.empty() ? item.key : path_ + '.' + item.key);
    const auto [first, is_new] = seen.emplace(item.key, &item);
    if (is_new) {
      values.push_back(value);
    } else if (!is_comment(item.key)) {
      const std::string start = fmt::format("duplicate key; line {} gives it", first->second->line);
      typed_alike(item, *first->second) ? value.note(start + " the same value")
                                        : value.fail(start + " another value");
    }
  }
  return values;
}

Value Value::member(std::string_view key) const {
  const Json* found = json_ != nullptr ? json_->find(key) : nullptr;
  if (found == nullptr) return {};
  return child(found, path_.empty() ? found->key : path_ + '.' + found->key);
}

void Value::fail(const std::string& message) const { report_->problem(place(), message); }

void Value::fail_with_suggestion(const std::string& message, std::string_view word,
                                 std::span<const std::string_view> names) const {
  fail(report_->shows_more() ? message + suggestion(word, names) : message);
}

void Value::expected(std::string_view what) const {
  if (json_ != nullptr) fail(fmt::format("expected {}, found {}", what, describe(*json_)));
}

void Value::refuse(const std::string& feature) const {
  if (!report_->unused_part) fail(feature + " is not supported");
}

void Value::note(const std::string& message) const { report_->note(place(), message); }

Value Value::child(const Json* json, std::string path) const {
  Value value(*document_, *report_);
  value.json_ = json;
  value.path_ = std::move(path);
  return value;
}

Place Value::place() const {
  if (json_ == nullptr) return {};
  return {document_->name, std::max(json_->line, 0), path_, json_->line == Json::kFromOverride};
}

Fields::Fields(Value object) : object_(std::move(object)) {
  if (object_.is(Kind::object)) return;
  object_.expected("an object");
  object_ = {};
}

Value Fields::operator[](std::string_view key) {
  if (!std::ranges::contains(asked_, key)) asked_.push_back(key);
  return object_.member(key);
}

Value Fields::required(std::string_view key) {
  Value value = (*this)[key];
  if (object_ && !value) object_.fail(fmt::format("the key \"{}\" is missing", key));
  return value;
}

void Fields::accept(Keys keys) {
  for (const std::string_view key : keys) (*this)[key];
}

void Fields::accept_flags(Keys keys) {
  for (const std::string_view key : keys) (*this)[key].flag(false);
}

void Fields::accept_numbers(Keys keys) {
  for (const std::string_view key : keys) (*this)[key].number(0, {-HUGE_VAL, HUGE_VAL});
}

void Fields::accept_retired(Keys keys) { retired_.insert(retired_.end(), keys); }

void Fields::accept_of_other_types(Keys keys) { of_other_types_ = keys; }

void Fields::finish() const {
  for (const Value& member : object_.members()) {
    const std::string& key = member.json().key;
    if (is_comment(key) || std::ranges::contains(asked_, key) ||
        std::ranges::contains(retired_, key))
      continue;
    if (std::ranges::contains(of_other_types_, key) && member.json().line != Json::kFromOverride) {
      member.note("it belongs to another type, and has no effect here");
    } else {
      member.fail_with_suggestion("unknown key", key, asked_);
    }
  }
}

}  // namespace delray
