#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "image/tone_map.h"
#include "shading/camera.h"

namespace delray {

// What the scene asks for where the command line is silent.
struct RenderDefaults {
  int64_t spp = 32;
  ToneMap tone_map = ToneMap::gamma;
  std::vector<std::string> outputs;
  std::string reconstruct;         // as --reconstruct takes it; empty if not given
  std::vector<std::string> blurs;  // as --blur takes them
};

// One picture to be taken of a scene, in the coordinates of its file. A scene serves any number.
struct Shot {
  Vec3d position{};
  Camera camera;                // its own position is unused
  std::optional<Vec3f> medium;  // the absorption round the camera
  RenderDefaults defaults;

  // Of all that decides the samples' values: the camera, the scene, its meshes and its textures.
  std::string hash;
};

}  // namespace delray
