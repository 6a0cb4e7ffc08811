#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "core/error.h"
#include "core/vector.h"
#include "scene/paths.h"

namespace delray {

struct MtlMap {
  std::filesystem::path file;  // it exists
  Vec3d scale{1, 1, 1}, offset{};
  double bump_multiplier = 1;
  bool clamp = false;
};

// A material's statements, by their keywords in lower case. What is absent stays absent, since
// the meaning of the rest depends on it.
struct MtlMaterial {
  std::map<std::string, Vec3d> values;  // one number fills all three
  std::map<std::string, MtlMap> maps;
  bool color_map_is_missing = false;

  std::optional<double> number(const std::string& keyword) const;
  std::optional<Vec3d> color(const std::string& keyword) const;
  const MtlMap* map(const std::string& keyword) const;
};

using MtlMaterials = std::map<std::string, MtlMaterial>;

// Adds the materials of the library, or libraries, that an "mtllib" statement of the OBJ file at
// `model` names. Missing libraries and textures are passed to `notify`.
void read_mtl(const std::string& mtllib, const std::filesystem::path& model,
              MtlMaterials& materials, FileFinder& finder, const Notify& notify);

}  // namespace delray
