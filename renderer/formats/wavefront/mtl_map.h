#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/vector.h"
#include "formats/common/json.h"
#include "formats/common/paths.h"
#include "formats/wavefront/image_facts.h"

namespace delray {

// An MTL statement that names an image, such as "map_Kd -s 2 2 wood.png".
struct MtlMap {
  std::filesystem::path file;                // with a TileToken in it if it has tiles
  std::vector<std::filesystem::path> files;  // its tiles, or else the one file; they exist
  Vec3d scale{1, 1, 1}, offset{};
  double bump_multiplier = 1, gain = 1;
  std::string_view channel;  // as the scene format names it, or empty
  bool clamp = false, is_linear = false;

  ImageFacts facts;  // once it has been surveyed

  bool is_scaled() const { return scale.x != 1 || scale.y != 1; }
  bool is_shifted() const { return offset.x != 0 || offset.y != 0; }
};

// Reads the options and returns the file's name. Those that are left out go to `notify`.
std::string parse_map(std::string_view text, bool is_bump, MtlMap& map, const Notify& notify);

// Sets its files, and returns false if there are none of this name in `folder`.
bool find_files(const std::filesystem::path& folder, const std::string& name, FileFinder& finder,
                MtlMap& map);

// Fills in their facts. Each image is read once, and all side by side.
void survey_maps(std::span<MtlMap* const> maps);

// As a texture of a scene that lies in `folder`, times `scale`.
Json texture_of(const MtlMap& map, const std::filesystem::path& folder, Vec3d scale = {1, 1, 1});

}  // namespace delray
