#include "shading/environment.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "core/threads.h"

namespace delray {
namespace {

constexpr double kPi = std::numbers::pi;

// The mean brightness of each cell of a sky, and the mean of its square.
struct Cells {
  int width, height;
  std::vector<Vec2f> moments = std::vector<Vec2f>(size_t(width) * height);

  Vec2f& at(int x, int y) { return moments[size_t(y) * width + x]; }
  Vec2f at(int x, int y) const { return moments[size_t(y) * width + x]; }
  double solid_angle(int y) const {
    return std::sin(kPi * (y + 0.5) / height) * 2 * kPi * kPi / width / height;
  }
  // In proportion to the mean square of an estimate of the sky's power that samples these cells.
  double noise() const {
    double sum = 0;
    for (int y = 0; y < height; ++y) {
      double row = 0;
      for (int x = 0; x < width; ++x) row += at(x, y).x > 0 ? at(x, y).y / at(x, y).x : 0;
      sum += row * solid_angle(y);
    }
    return sum;
  }
};

// `corner` gives the moments of a cell of a grid twice as fine.
template <class Corner>
Cells cells_from(int width, int height, Corner corner) {
  Cells cells{width, height};
  parallel_blocks(height, 32, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < width; ++x) {
        for (int i = 0; i < 4; ++i) {
          const Vec2f part = corner(2 * x + i % 2, 2 * y + i / 2);
          cells.at(x, y).x += part.x / 4;
          cells.at(x, y).y += part.y / 4;
        }
      }
    }
  });
  return cells;
}

// Tables that fit the cache are several times faster to sample, so cells grow while that adds
// little noise. A small sun keeps them fine, but then draws most samples to the same few.
Cells cells_of(const Texture& texture) {
  const Vec2<int> size = resolution(texture);
  const auto side = [](int texels, int most) {
    return int(std::bit_ceil(unsigned(std::clamp(texels, 32, most))));
  };
  const int width = side(size.x, 16384), height = side(size.y, 8192);
  const float unit = 1 / std::max(mean(average(texture)), 1e-30f);
  Cells cells = cells_from(width, height, [&](int x, int y) {
    const Vec2f uv{(float(x) + 0.5f) / float(2 * width), (float(y) + 0.5f) / float(2 * height)};
    const float brightness = std::max(0.0f, mean(look_up(texture, uv))) * unit;
    return Vec2f{brightness, brightness * brightness};
  });
  const double allowed = 1.03 * cells.noise();
  while (std::min(cells.width, cells.height) > 32) {
    Cells coarser =
        cells_from(cells.width / 2, cells.height / 2, [&](int x, int y) { return cells.at(x, y); });
    if (coarser.noise() > allowed) break;
    cells = std::move(coarser);
  }
  return cells;
}

// The map's share is left holding its power.
Environment::SkyMap map_of(const Sky& sky, const Texture& texture) {
  const Cells cells = cells_of(texture);
  Environment::SkyMap map{sky, &texture, cells.width, cells.height, {}, {}, 0};
  map.rows.resize(map.height + 1);
  map.columns.resize(size_t(map.width + 1) * map.height);
  std::vector<double> row_weights(map.height);
  parallel_for(map.height, [&](int y) {
    std::vector<double> weights(map.width);
    for (int x = 0; x < map.width; ++x) weights[x] = cells.at(x, y).x;
    row_weights[y] =
        accumulate_shares(weights, &map.columns[size_t(map.width + 1) * y]) * cells.solid_angle(y);
  });
  map.share = float(accumulate_shares(row_weights, map.rows.data()) * mean(average(texture)));
  return map;
}

}  // namespace

Environment::Environment(const std::vector<Sky>& skies, const std::vector<Sun>& suns,
                         const std::vector<Texture>& textures) {
  float power = 0;
  for (const Sky& sky : skies) {
    SkyMap map = map_of(sky, textures[sky.emission]);
    power += map.share;
    if (map.share > 0) maps.push_back(std::move(map));
  }
  for (const Sun& sun : suns) {
    const double height = 2 * std::pow(std::sin(sun.half_angle / 2.0), 2);
    const Cap cap{sun, float(height), float(2 * kPi * height * mean(sun.radiance))};
    power += cap.share;
    if (cap.share > 0) caps.push_back(cap);
  }
  // A faint source may be the only one that reaches a point, so a fifth is shared out evenly.
  const float even = 0.2f / float(maps.size() + caps.size());
  for (SkyMap& map : maps) map.share = 0.8f * map.share / power + even;
  for (Cap& cap : caps) cap.share = 0.8f * cap.share / power + even;
}

}  // namespace delray
