// tinyobjloader's own MTL reader can't tell an absent value from a zero, reads "Kd 0.5" as red,
// and takes a texture's name for a number after "-s 2 2".

#include "formats/wavefront/mtl.h"

#include <algorithm>
#include <vector>

#include "core/files.h"
#include "core/text.h"
#include "formats/common/json.h"
#include "formats/common/paths.h"
#include "formats/wavefront/wavefront.h"
#include "image/image_file.h"
#include "scene/limits.h"
#include "scene/report.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kValues[] = {"kd", "ks", "ke", "tf", "ns", "ni",    "d",
                                        "tr", "pr", "pm", "pc", "ps", "illum", "aniso"};
// These seldom bear on the look, so they are skipped if they can't be read.
constexpr std::string_view kMinorValues[] = {"ka", "pcr", "anisor"};
constexpr std::string_view kMaps[] = {"map_kd", "map_ks", "map_ke", "map_d",  "map_pr",
                                      "map_pm", "bump",   "norm",   "map_ns", "refl"};
constexpr std::pair<std::string_view, std::string_view> kSynonyms[] = {
    {"kt", "tf"},       {"map_bump", "bump"}, {"map_norm", "norm"},
    {"map_kn", "norm"}, {"map_refl", "refl"}, {"map_opacity", "map_d"}};

// To linear Rec. 709.
Vec3d from_xyz(Vec3d xyz) {
  const Vec3d rgb{dot({3.2406, -1.5372, -0.4986}, xyz), dot({-0.9689, 1.8758, 0.0415}, xyz),
                  dot({0.0557, -0.2040, 1.0570}, xyz)};
  return rgb / std::max(length(rgb) / limits::kMagnitude, 1.0);
}

// One number, which is a grey, or three. Some programs write a single number twice.
std::optional<Vec3d> parse_value(std::string_view text, bool is_xyz) {
  Vec3d value{};
  const int count = take_numbers(text, value);
  if (count == 3) return is_xyz ? from_xyz(value) : value;
  if (count == 0 || !text.empty() || (count == 2 && value.x != value.y)) return {};
  return Vec3d::all(value.x);
}

class LibraryReader {
 public:
  LibraryReader(const fs::path& path, const fs::path& model, FileFinder& finder,
                const Notify& notify)
      : path_(path),
        model_(model),
        finder_(finder),
        notify_(notify),
        text_(read_file(path)),
        statements_(text_, path.string()) {}

  void read(MtlMaterials& materials) {
    MtlMaterial* material = nullptr;
    while (statements_.next()) {
      std::string keyword = lower_case(std::string(statements_.keyword()));
      for (const auto& [synonym, usual] : kSynonyms) {
        if (keyword == synonym) keyword = usual;
      }
      if (keyword == "newmtl") {
        // The first definition of a name holds.
        const auto [entry, is_new] = materials.try_emplace(as_utf8(statements_.rest()));
        material = is_new ? &entry->second : nullptr;
      } else if (material != nullptr && !statements_.rest().empty()) {
        read_statement(keyword, *material);
      }
    }
  }

 private:
  void read_statement(const std::string& keyword, MtlMaterial& material) {
    if (material.stated.empty()) material.first_stated = keyword;
    material.stated.insert(keyword);
    if (std::ranges::contains(kValues, keyword) || std::ranges::contains(kMinorValues, keyword)) {
      read_value(keyword, material);
    } else if (std::ranges::contains(kMaps, keyword)) {
      read_map(keyword, material);
    } else if (keyword != "map_ka") {
      leave_out(fmt::format("{:.40}", statements_.keyword()));
    }
  }

  void read_value(const std::string& keyword, MtlMaterial& material) {
    std::string_view numbers = statements_.rest();
    const std::string form = lower_case(std::string(take_word(numbers)));
    if (form == "spectral") return leave_out("a spectral colour");
    const bool has_halo = keyword == "d" && form == "-halo";
    if (has_halo) leave_out("the halo of d");
    if (!has_halo && form != "xyz") numbers = statements_.rest();
    if (const auto value = parse_value(numbers, form == "xyz")) {
      material.values[keyword] = *value;
    } else if (std::ranges::contains(kValues, keyword)) {
      statements_.fail(fmt::format("{} needs one number or three, with decimal points, not {:.80}",
                                   statements_.keyword(), as_utf8(statements_.rest())));
    }
  }

  void read_map(const std::string& keyword, MtlMaterial& material) {
    MtlMap map;
    const std::string name = parse_map(statements_.rest(), keyword == "bump", map,
                                       [&](const std::string& option) { leave_out(option); });
    map.is_linear &= keyword == "map_kd" || keyword == "map_ke";  // the others are never decoded
    if (!find_files(path_.parent_path(), name, finder_, map) &&
        !find_files(model_.parent_path(), name, finder_, map)) {
      note(fmt::format("cannot find the texture \"{}\"; it is left out", name));
    } else if (!std::ranges::all_of(map.files, is_readable_image)) {
      note(fmt::format("the texture \"{}\" is not PNG, JPEG, TGA, HDR, EXR or PFM; it is left out",
                       name));
    } else {
      material.maps[keyword] = map;
    }
  }

  void leave_out(const std::string& what) {
    note(fmt::format("{} is not supported, and is left out", what));
  }

  // Says each thing once, at the first line where it holds.
  void note(const std::string& text) {
    if (!noted_.insert(text).second) return;
    notify_(located({path_.string(), statements_.line()}, text));
  }

  const fs::path &path_, &model_;
  FileFinder& finder_;
  const Notify& notify_;
  std::string text_;
  Statements statements_;
  std::set<std::string> noted_;
};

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

bool MtlMaterial::illum_is(std::initializer_list<double> models) const {
  return std::ranges::contains(models, number("illum").value_or(2));
}

void read_mtl(const std::string& mtllib, const fs::path& model, MtlMaterials& materials,
              FileFinder& finder, const Notify& notify) {
  const auto read_if_found = [&](std::string_view name) {
    const auto path = finder.find(model.parent_path(), unquoted(name));
    if (path) LibraryReader(*path, model, finder, notify).read(materials);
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
