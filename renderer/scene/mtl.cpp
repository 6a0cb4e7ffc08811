// tinyobjloader's own MTL reader can't tell an absent value from a zero, reads "Kd 0.5" as red,
// and takes a texture's name for a number after "-s 2 2".

#include "scene/mtl.h"

#include <algorithm>
#include <vector>

#include "core/files.h"
#include "core/text.h"
#include "scene/json.h"
#include "scene/limits.h"
#include "scene/paths.h"
#include "scene/wavefront.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kValues[] = {"kd", "ks", "ke", "tf", "ns", "ni",    "d",
                                        "tr", "pr", "pm", "pc", "ps", "illum", "aniso"};
constexpr std::string_view kMaps[] = {"map_kd", "map_ks", "map_ke", "map_d",  "map_pr", "map_pm",
                                      "bump",   "norm",   "map_ns", "map_ps", "disp"};
constexpr std::pair<std::string_view, std::string_view> kSynonyms[] = {{"kt", "tf"},
                                                                       {"map_bump", "bump"},
                                                                       {"map_norm", "norm"},
                                                                       {"map_kn", "norm"},
                                                                       {"map_disp", "disp"}};

std::string unquoted(std::string_view name) {
  const bool quoted = name.size() >= 2 && name.front() == '"' && name.back() == '"';
  return std::string(quoted ? name.substr(1, name.size() - 2) : name);
}

// Takes up to three numbers from the front of `text`, and returns how many.
int take_numbers(std::string_view& text, Vec3d& numbers) {
  for (int count = 0; count < 3; ++count) {
    std::string_view rest = text;
    const auto number = parse_finite(take_word(rest));
    if (!number) return count;
    numbers[count] = std::clamp(*number, -limits::kMagnitude, limits::kMagnitude);
    text = rest;
  }
  return 3;
}

// Takes options from the front of `text`.
void take_options(std::string_view& text, MtlMap& map) {
  constexpr std::string_view kWithNumbers[] = {"-mm", "-t", "-boost", "-texres"};
  constexpr std::string_view kWithWord[] = {"-blendu", "-blendv",  "-cc",
                                            "-type",   "-imfchan", "-colorspace"};
  for (std::string_view rest = text;; text = rest) {
    const std::string_view option = take_word(rest);
    Vec3d numbers{1, 1, 1};
    if (option == "-s") {
      take_numbers(rest, map.scale);
    } else if (option == "-o") {
      take_numbers(rest, map.offset);
    } else if (option == "-bm") {
      take_numbers(rest, numbers);
      map.bump_multiplier = numbers.x;
    } else if (option == "-clamp") {
      map.clamp = take_word(rest) == "on";
    } else if (std::ranges::count(kWithNumbers, option) != 0) {
      take_numbers(rest, numbers);
    } else if (std::ranges::count(kWithWord, option) != 0) {
      take_word(rest);
    } else {
      return;
    }
  }
}

// Returns the file's name. Options stand before it or, from some exporters, after it.
std::string parse_map(std::string_view text, MtlMap& map) {
  take_options(text, map);
  for (size_t at = 0; (at = text.find(" -", at)) != std::string_view::npos; ++at) {
    std::string_view after = text.substr(at + 1);
    MtlMap with_more = map;
    take_options(after, with_more);
    if (!after.empty()) continue;
    map = with_more;
    return unquoted(text.substr(0, text.find_last_not_of(' ', at) + 1));
  }
  return unquoted(text);
}

Vec3d parse_value(const Statements& statements) {
  std::string_view rest = statements.rest();
  Vec3d value{};
  const int count = take_numbers(rest, value);
  if (count == 0 || count == 2 || (count == 1 && !rest.empty())) {
    statements.fail(fmt::format("{} needs one number or three, with decimal points, not {:.80}",
                                statements.keyword(), as_utf8(statements.rest())));
  }
  return count == 1 ? Vec3d::all(value.x) : value;
}

void read_library(const fs::path& path, const fs::path& model, MtlMaterials& materials,
                  FileFinder& finder, const Notify& notify) {
  const std::string text = read_file(path);
  Statements statements(text, path.string());
  MtlMaterial* material = nullptr;
  while (statements.next()) {
    std::string keyword = lower_case(std::string(statements.keyword()));
    for (const auto& [synonym, usual] : kSynonyms) {
      if (keyword == synonym) keyword = usual;
    }
    if (keyword == "newmtl") {
      // The first definition of a name holds.
      const auto [entry, is_new] = materials.try_emplace(as_utf8(statements.rest()));
      material = is_new ? &entry->second : nullptr;
    }
    if (material == nullptr || statements.rest().empty()) continue;
    if (std::ranges::count(kValues, keyword) != 0) {
      material->values[keyword] = parse_value(statements);
    } else if (std::ranges::count(kMaps, keyword) != 0) {
      MtlMap map;
      const std::string name = parse_map(statements.rest(), map);
      auto file = finder.find(path.parent_path(), name);
      if (!file) file = finder.find(model.parent_path(), name);
      if (file) {
        map.file = *file;
        material->maps[keyword] = map;
      } else {
        material->color_map_is_missing |= keyword == "map_kd";
        notify(fmt::format("{}:{}: cannot find the texture \"{}\"; it is left out", path.string(),
                           statements.line(), name));
      }
    }
  }
}

}  // namespace

std::optional<double> MtlMaterial::number(const std::string& keyword) const {
  const auto value = color(keyword);
  return value ? std::optional(value->x) : std::nullopt;
}

std::optional<Vec3d> MtlMaterial::color(const std::string& keyword) const {
  const auto found = values.find(keyword);
  if (found == values.end()) return {};
  const Vec3d& v = found->second;
  return Vec3d{std::max(v.x, 0.0), std::max(v.y, 0.0), std::max(v.z, 0.0)};
}

const MtlMap* MtlMaterial::map(const std::string& keyword) const {
  const auto found = maps.find(keyword);
  return found == maps.end() ? nullptr : &found->second;
}

void read_mtl(const std::string& mtllib, const fs::path& model, MtlMaterials& materials,
              FileFinder& finder, const Notify& notify) {
  const auto read_if_found = [&](std::string_view name) {
    const auto path = finder.find(model.parent_path(), unquoted(name));
    if (path) read_library(*path, model, materials, finder, notify);
    return path.has_value();
  };
  // One name with spaces, as Blender writes it, or else a list.
  if (read_if_found(mtllib)) return;
  std::vector<std::string> missing;
  bool any_found = false;
  for (std::string_view rest = mtllib; !rest.empty();) {
    std::string name(take_word(rest));
    while (name.ends_with('\\') && !rest.empty()) {  // an escaped space
      name.back() = ' ';
      name += take_word(rest);
    }
    if (read_if_found(name)) {
      any_found = true;
    } else {
      missing.push_back(name);
    }
  }
  if (!any_found) missing = {mtllib};
  for (const std::string& name : missing) {
    notify(fmt::format("{}: cannot find the material library \"{}\"", model.string(), name));
  }
}

}  // namespace delray
