#include "shading/environment.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/threads.h"

namespace delray {
namespace {

constexpr double kPi = std::numbers::pi;

// Writes cumulative shares from 0 to 1 and returns the total. Every cell gets a little, so that
// rounding leaves none out of reach.
double accumulate_shares(const std::vector<double>& weights, float* shares) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double floor = total > 0 ? 0.005 * total / double(weights.size()) : 1;
  double sum = 0;
  shares[0] = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    sum += weights[i] + floor;
    shares[i + 1] = float(sum / (total + floor * double(weights.size())));
  }
  shares[weights.size()] = 1;
  return total;
}

// The map's share is left holding its power.
Environment::SkyMap map_of(const Sky& sky, const Texture& texture) {
  const Vec2<int> size = resolution(texture);
  const int width = std::clamp(size.x, 32, 16384), height = std::clamp(size.y, 32, 8192);
  Environment::SkyMap map{sky, &texture, width, height, {}, {}, 0};
  map.rows.resize(height + 1);
  map.columns.resize(size_t(width + 1) * height);
  std::vector<double> row_weights(height);
  parallel_blocks(height, 32, [&](int begin, int end) {
    std::vector<double> weights(width);
    for (int y = begin; y < end; ++y) {
      // The mean of these four is that of the interpolated texture over the cell.
      for (int x = 0; x < width; ++x) {
        const auto at = [&](float dx, float dy) {
          return std::max(0.0f, mean(look_up(texture, {(x + dx) / width, (y + dy) / height})));
        };
        weights[x] =
            (at(0.25f, 0.25f) + at(0.75f, 0.25f) + at(0.25f, 0.75f) + at(0.75f, 0.75f)) / 4;
      }
      row_weights[y] = accumulate_shares(weights, &map.columns[size_t(width + 1) * y]) *
                       std::sin(kPi * (y + 0.5) / height) * 2 * kPi * kPi / width / height;
    }
  });
  map.share = float(accumulate_shares(row_weights, map.rows.data()));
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
