#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/error.h"
#include "core/vector.h"
#include "formats/common/paths.h"
#include "formats/wavefront/mtl_map.h"

namespace delray {

// A material's statements, by their keywords in lower case. What is absent stays absent, since
// the meaning of the rest depends on it.
struct MtlMaterial {
  std::map<std::string, Vec3d> values;  // one number fills all three
  std::map<std::string, MtlMap> maps;
  std::set<std::string> stated;  // with those that were left out
  std::string first_stated;

  std::optional<double> number(const std::string& keyword) const;
  std::optional<Vec3d> color(const std::string& keyword) const;
  const MtlMap* map(const std::string& keyword) const;
  bool states(const std::string& keyword) const { return stated.contains(keyword); }
  bool illum_is(std::initializer_list<double> models) const;
};

using MtlMaterials = std::map<std::string, MtlMaterial>;

// Adds the materials of the library, or libraries, that an "mtllib" statement of the OBJ file at
// `model` names. What is missing or left out is passed to `notify`.
void read_mtl(const std::string& mtllib, const std::filesystem::path& model,
              MtlMaterials& materials, FileFinder& finder, const Notify& notify);

}  // namespace delray
