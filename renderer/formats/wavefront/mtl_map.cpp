#include "formats/wavefront/mtl_map.h"

#include <algorithm>
#include <map>

#include "core/text.h"
#include "core/threads.h"
#include "formats/wavefront/wavefront.h"
#include "scene/limits.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// Those that the scene format has no key for stand beside the map.
struct Options {
  MtlMap map;
  double base = 0;
  Vec3d turbulence{};
  std::string channel;
};

// Takes options from the front of `text`.
void take_options(std::string_view& text, Options& options) {
  // These tune filtering, colour correction and reflection maps in Wavefront's own renderer.
  constexpr std::string_view kIdle[] = {"-blendu", "-blendv", "-boost", "-texres", "-cc", "-type"};
  MtlMap& map = options.map;
  for (std::string_view rest = text;; text = rest) {
    const std::string option = lower_case(std::string(take_word(rest)));
    const auto word = [&] { return lower_case(std::string(take_word(rest))); };
    if (option == "-s") {
      take_numbers(rest, map.scale);
    } else if (option == "-o") {
      take_numbers(rest, map.offset);
    } else if (option == "-t") {
      take_numbers(rest, options.turbulence);
    } else if (option == "-bm") {
      map.bump_multiplier = take_number(rest).value_or(1);
    } else if (option == "-mm") {
      options.base = take_number(rest).value_or(0);
      map.gain = take_number(rest).value_or(1);
    } else if (option == "-clamp") {
      map.clamp = word() == "on";
    } else if (option == "-imfchan") {
      options.channel = word();
    } else if (option == "-colorspace") {
      const std::string space = word();
      map.is_linear = space.starts_with("lin") || space == "raw";
    } else if (std::ranges::contains(kIdle, option)) {
      take_word(rest);
    } else {
      return;
    }
  }
}

// Options stand before the name or, from some exporters, after it.
std::string_view take_name(std::string_view text, Options& options) {
  take_options(text, options);
  for (size_t at = 1; (at = text.find('-', at)) != std::string_view::npos; ++at) {
    if (text[at - 1] != ' ' && text[at - 1] != '\t') continue;
    std::string_view after = text.substr(at);
    Options with_more = options;
    take_options(after, with_more);
    if (!after.empty()) continue;
    options = with_more;
    return stripped(text.substr(0, at));
  }
  return text;
}

// The path of a tile, with the token of `name` in place of its label.
fs::path with_token(const fs::path& tile, int number, const std::string& name) {
  const TileToken token = TileToken::in(name).value();
  const std::string label = token.label(number), found = lower_case(tile.string());
  size_t at = found.rfind(label);
  // The rest of the name may hold the same label.
  for (size_t more = token.at;
       (more = lower_case(name).find(label, more + 1)) != std::string::npos;) {
    at = found.rfind(label, at - 1);
  }
  return tile.string().replace(at, label.size(), name, token.at, token.text.size());
}

}  // namespace

std::string parse_map(std::string_view text, bool is_bump, MtlMap& map, const Notify& notify) {
  constexpr std::pair<std::string_view, std::string_view> kChannels[] = {
      {"r", "r"}, {"g", "g"}, {"b", "b"}, {"m", "a"}, {"a", "a"}, {"l", "luminance"}};
  Options options;
  const std::string_view name = take_name(text, options);
  map = options.map;
  for (const auto& [letter, channel] : kChannels) {
    if (options.channel == letter) map.channel = channel;
  }
  if (map.channel.empty() && !options.channel.empty()) notify("an -imfchan other than r g b m l");
  if (length(options.turbulence) > 0) notify("the turbulence of -t");
  // A bump's slopes don't depend on the base, and may be turned over.
  if (!is_bump && map.gain < 0) {
    map.gain = 1;
    notify("-mm with a negative gain");
  } else if (!is_bump && options.base != 0) {
    notify("the base of -mm");
  }
  return unquoted(name);
}

bool find_files(const fs::path& folder, const std::string& name, FileFinder& finder, MtlMap& map) {
  if (const auto tiles = finder.find_tiles(folder, name); !tiles.empty()) {
    map.file = with_token(tiles.begin()->second, tiles.begin()->first, name);
    map.files.clear();
    for (const auto& [number, tile] : tiles) map.files.push_back(tile);
    return true;
  }
  const auto file = finder.find(folder, name);
  if (file) map.files = {map.file = *file};
  return file.has_value();
}

void survey_maps(std::span<MtlMap* const> maps) {
  std::map<fs::path, MtlMap*> first_uses;
  std::vector<MtlMap*> distinct;
  for (MtlMap* map : maps) {
    if (first_uses.emplace(map->file, map).second) distinct.push_back(map);
  }
  parallel_for(int(distinct.size()), [&](int i) {
    try {
      distinct[i]->facts = survey_image(distinct[i]->files);
    } catch (const Error&) {
      distinct[i]->facts = {};  // the scene's reader reports it, if the image is used
    }
  });
  for (MtlMap* map : maps) map->facts = first_uses[map->file]->facts;
}

Json texture_of(const MtlMap& map, const fs::path& folder, Vec3d scale) {
  Json json = Json::object({{"type", "bitmap"}, {"file", name_from(folder, map.file)}});
  for (int c = 0; c < 3; ++c) {
    scale[c] = std::clamp(scale[c] * map.gain, -limits::kMagnitude, limits::kMagnitude);
  }
  if (length(scale - 1.0) != 0) json.set("scale", scale);
  if (!map.channel.empty()) json.set("channel", std::string(map.channel));
  if (map.is_linear) json.set("gamma_correct", false);
  if (map.clamp) json.set("clamp", true);
  if (map.is_scaled()) {
    json.set("uv_scale", Json::array({map.scale.x, map.scale.y}));
  }
  if (map.is_shifted()) {
    json.set("uv_offset", Json::array({map.offset.x, map.offset.y}));
  }
  return json;
}

}  // namespace delray
