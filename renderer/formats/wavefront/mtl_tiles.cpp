#include "formats/wavefront/mtl_tiles.h"

#include <algorithm>

#include "shading/texture.h"

namespace delray {
namespace {

// For each of the mesh's materials, the tiles that its triangles' middles lie in; 0 is off the
// grid.
std::vector<std::set<int>> covered_tiles(const Mesh& mesh) {
  constexpr int kRows = 100;
  std::vector<std::set<int>> tiles(mesh.material_names.size());
  for (const Triangle& triangle : mesh.triangles) {
    float u = 0, v = 0;
    for (const int32_t i : triangle.vertices) {
      u += mesh.vertices[i].uv.x / 3;
      v += mesh.vertices[i].uv.y / 3;
    }
    const bool is_on_grid = u >= 0 && u < kTilesInRow && v >= 0 && v < kRows;
    tiles[triangle.surface].insert(is_on_grid ? kFirstTile + int(u) + kTilesInRow * int(v) : 0);
  }
  return tiles;
}

// "skin.<UDIM>.png" for "skin.1001.png", unless the map's options move it off the grid.
std::optional<std::string> name_of_set(const MtlMap& map) {
  const std::string stem = map.file.stem().string(), first = std::to_string(kFirstTile);
  if (!stem.ends_with('.' + first) && !stem.ends_with('_' + first)) return {};
  if (map.is_scaled() || map.is_shifted() || TileToken::in(map.file.string())) return {};
  return stem.substr(0, stem.size() - first.size()) + "<UDIM>" + map.file.extension().string();
}

}  // namespace

void find_unnamed_tiles(const Mesh& mesh, MtlMaterials& materials, FileFinder& finder) {
  std::vector<std::set<int>> covered;
  for (size_t i = 0; i < mesh.material_names.size(); ++i) {
    const auto found = materials.find(mesh.material_names[i]);
    if (found == materials.end()) continue;
    for (auto& [keyword, map] : found->second.maps) {
      const auto name = name_of_set(map);
      if (!name) continue;
      if (covered.empty()) covered = covered_tiles(mesh);
      if (covered[i] == std::set{kFirstTile}) continue;
      const std::filesystem::path folder = map.file.parent_path();
      const auto tiles = finder.find_tiles(folder, *name);
      if (std::ranges::all_of(covered[i], [&](int number) { return tiles.contains(number); })) {
        find_files(folder, *name, finder, map);
      }
    }
  }
}

}  // namespace delray
