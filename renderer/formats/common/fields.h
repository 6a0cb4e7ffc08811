#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/common/json.h"
#include "formats/common/paths.h"
#include "scene/limits.h"
#include "scene/report.h"

namespace delray {

// A file's JSON. Paths in it resolve beside the file.
struct Document {
  std::filesystem::path file;
  Json root;
  FileFinder* finder = nullptr;      // needed if it names files
  std::string name = file.string();  // in messages
};

struct Range {
  double low = -limits::kMagnitude, high = limits::kMagnitude;
};
inline constexpr Range kNonNegative{0};
inline constexpr Range kPositive{1 / limits::kMagnitude};

// "; did you mean ..." for the candidate nearest to `word`, or else a list of the candidates.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

// A part of a document, which may be empty. Typed reads return `fallback` where it is empty, and
// also where it is wrong, which they report.
class Value {
 public:
  Value() = default;
  Value(const Document& document, Report& report)
      : json_(&document.root), document_(&document), report_(&report) {}

  explicit operator bool() const { return json_ != nullptr; }
  bool is(Json::Kind kind) const { return json_ != nullptr && json_->kind == kind; }
  const Json& json() const { return *json_; }
  // Such as "primitives[3].bsdf".
  const std::string& path() const { return path_; }

  Place place() const;

  bool flag(bool fallback) const;
  double number(double fallback, Range range = {}) const;
  int64_t integer(int64_t fallback, Range range) const;
  std::string text(const std::string& fallback = {}) const;
  // Two numbers, or one for both.
  Vec2<double> pair(Vec2<double> fallback, Range range = {}) const;
  // Three numbers, or one for all three.
  Vec3d vector(Vec3d fallback, Range range = {}) const;
  Vec3f color(float fallback, Range range = kNonNegative) const;
  // Whether its text is this fixed name, in any case. If so, a scene's hash counts it as `name`.
  bool spells(std::string_view name) const;
  // The position in `names` of the one that it spells. Names in `lacking` are features that delray
  // refuses.
  std::optional<size_t> choice(std::span<const std::string_view> names,
                               std::initializer_list<std::string_view> lacking = {}) const;
  // An existing file.
  std::optional<std::filesystem::path> file() const;
  // As FileFinder::find_tiles.
  std::map<int, std::filesystem::path> tiles() const;
  std::vector<Value> items() const;
  std::vector<Value> members() const;
  Value member(std::string_view key) const;

  void fail(const std::string& message) const;
  // Adds the suggestion, if the problem will be shown.
  void fail_with_suggestion(const std::string& message, std::string_view word,
                            std::span<const std::string_view> names) const;
  void expected(std::string_view what) const;
  // For a feature that would change the picture, and that delray lacks.
  void refuse(const std::string& feature) const;
  void note(const std::string& message) const;

 private:
  Value child(const Json* json, std::string path) const;

  const Json* json_ = nullptr;
  const Document* document_ = nullptr;
  Report* report_ = nullptr;
  std::string path_;
};

// An object's keys. Those that no reader has asked for by finish() are reported as unknown.
class Fields {
 public:
  using Keys = std::initializer_list<std::string_view>;

  explicit Fields(Value object);

  const Value& self() const { return object_; }
  Value operator[](std::string_view key);
  Value required(std::string_view key);

  // Keys that tell Tungsten how to work, and don't change the picture.
  void accept(Keys keys);
  void accept_flags(Keys keys);
  void accept_numbers(Keys keys);

  // Keys that older versions of Tungsten wrote, and that it now ignores.
  void accept_retired(Keys keys);
  // Keys that stay behind when a type is changed by hand. Tungsten ignores them; they get a note.
  void accept_of_other_types(Keys keys);

  void finish() const;

 private:
  Value object_;
  std::vector<std::string_view> asked_, retired_, of_other_types_;
};

}  // namespace delray
