#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/vector.h"

namespace delray {

// A JSON value that remembers where it was typed. Objects keep their order, and repeated keys.
struct Json {
  enum class Kind : uint8_t { null, boolean, number, string, array, object, canonical };
  static constexpr int kGenerated = 0, kFromOverride = -1;

  Kind kind = Kind::null;
  bool flag = false;
  int line = kGenerated;
  double number = 0;
  std::string text;
  // The format's own spelling of `text`, set by the reader that finds it to be a fixed name.
  mutable std::string fixed_name;
  std::string key;  // its name in the object that holds it
  std::vector<Json> items;

  Json() = default;
  Json(bool value) : kind(Kind::boolean), flag(value) {}
  Json(double value) : kind(Kind::number), number(value) {}
  Json(int value) : Json(double(value)) {}
  Json(std::string value) : kind(Kind::string), text(std::move(value)) {}
  Json(const char* value) : Json(std::string(value)) {}
  Json(Vec3d value) : kind(Kind::array), items{value.x, value.y, value.z} {}
  static Json array(std::vector<Json> items = {});
  static Json object(std::initializer_list<std::pair<const char*, Json>> members = {});

  const Json* find(std::string_view name) const;
  Json* find(std::string_view name) { return const_cast<Json*>(std::as_const(*this).find(name)); }
  // Replaces the member of that name, or adds it.
  Json& set(std::string_view name, Json value);
};

// Takes comments, trailing commas and a byte-order mark. `source` names the text in errors.
Json parse_json(std::string_view text, const std::string& source);

// JSON holds only UTF-8. Any other text is read as Latin-1, so that different names stay different.
std::string as_utf8(std::string_view text);

// Indented, for people to edit.
std::string format_json(const Json& json);

// Equal for equal values, whatever their layout, the order of their keys, and the case of the fixed
// names that have been read.
std::string canonical_json(const Json& json);

// Replaces a value by its canonical text, which is all that canonical_json needs of it.
void reduce_to_canonical(Json& json);

// Whether they are equal but for layout and the order of their keys.
bool typed_alike(const Json& a, const Json& b);

}  // namespace delray
