#include "shading/environment.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "shading/cells.h"

namespace delray {
namespace {

constexpr double kPi = std::numbers::pi;

// The map's chance is left holding its power.
Environment::SkyMap map_of(const Sky& sky, const Texture& texture) {
  constexpr int kLeastSide = 32;
  const Vec2<int> size = resolution(texture);
  const auto side = [](int texels, int most) {
    return int(std::bit_ceil(unsigned(std::clamp(texels, int{kLeastSide}, most))));
  };
  const float unit = std::max(mean(average(texture)), 1e-30f);
  const Cells cells =
      survey_cells(Chart::sphere, {side(size.x, 16384), side(size.y, 8192)}, kLeastSide,
                   [&](Vec2f uv) { return std::max(0.0f, mean(look_up(texture, uv))) / unit; });
  Environment::SkyMap map{sky, &texture, cells.width, cells.height, {}, {}, 0};
  map.rows.resize(map.height + 1);
  map.columns.resize(size_t(map.width + 1) * map.height);
  tabulate(cells, map.rows.data(), map.columns.data());
  map.chance = float(4 * kPi * moments_of(cells).x * mean(average(texture)));
  return map;
}

}  // namespace

Environment::Environment(const std::vector<Sky>& skies, const std::vector<Sun>& suns,
                         const std::vector<Texture>& textures) {
  float power = 0;
  for (const Sky& sky : skies) {
    SkyMap map = map_of(sky, textures[sky.emission]);
    power += map.chance;
    if (map.chance > 0) maps.push_back(std::move(map));
  }
  for (const Sun& sun : suns) {
    const double height = 2 * std::pow(std::sin(sun.half_angle / 2.0), 2);
    const Cap cap{sun, float(height), float(2 * kPi * height * mean(sun.radiance))};
    power += cap.chance;
    if (cap.chance > 0) caps.push_back(cap);
  }
  // A faint source may be the only one that reaches a point, so a fifth is shared out evenly.
  const float even = 0.2f / float(maps.size() + caps.size());
  for (SkyMap& map : maps) map.chance = 0.8f * map.chance / power + even;
  for (Cap& cap : caps) cap.chance = 0.8f * cap.chance / power + even;
}

}  // namespace delray
