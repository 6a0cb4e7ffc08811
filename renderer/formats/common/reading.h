#pragma once

// What the reader of a scene format is given, and what it gives back.

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/common/json.h"
#include "formats/common/paths.h"
#include "scene/builder.h"
#include "scene/shot.h"

namespace delray {

// Each is "PATH=VALUE", as --set takes it.
using Overrides = std::vector<std::string>;

// The transforms of the objects that a camera or a light may name.
using Pivots = std::map<std::string, Transform>;

// A scene's camera and renderer in the JSON format, so that one set of overrides serves all
// formats.
struct ShotDocument {
  Json root;  // any other members count toward the hash
  Pivots pivots{};
  // If given, it fits the root to the overrides, before they are applied.
  std::function<void(Json& root, const Overrides&)> adapt{};
  // Of all else that decides the picture. If there are none, the blueprint's fingerprint is used.
  std::optional<std::string> digests{};
};

// The tone maps as that format names them.
inline constexpr auto kSceneToneMaps = [] {
  auto names = kToneMapNames;
  names[size_t(ToneMap::srgb)] = "pbrt";
  return names;
}();

// For a reader that has a Shot.
ShotDocument describe_shot(const Shot& shot);

struct Reading;
// Fills the builder. It reports problems there, and may throw Error for one that ends the reading.
using SceneReader = std::function<ShotDocument(Reading&)>;

// Where a scene comes from.
struct Source {
  std::filesystem::path path;  // its other files are looked for beside this one
  // For a scene in memory: its text, which has the format of the path, or a function that builds
  // it.
  std::optional<std::string> text{};
  SceneReader reader{};

  bool is_file() const { return !text && !reader; }
  std::string name() const { return (is_file() ? path : path.filename()).string(); }
};

struct Reading {
  // The source's text, from its file if need be.
  std::string read_text();
  // For a reader that gets the source's bytes by another way.
  void note_text(std::string_view text) { text_hash = std::hash<std::string_view>()(text); }

  const Source& source;
  const Overrides& overrides;  // without those of the camera and the renderer
  SceneBuilder& builder;
  FileFinder finder{};   // the files that it finds are guarded against outputs
  size_t text_hash = 0;  // tells a change of the scene's own file from one of its meshes
};

}  // namespace delray
