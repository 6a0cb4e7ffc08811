#include "shading/sky_guide.h"

#include <algorithm>
#include <cmath>

#include "core/threads.h"

namespace delray {
namespace {

using Bins = SkyGuide::Bins;
constexpr int kSide = SkyGuide::kSide;

// A survey misses some of what a region sees, so each bin borrows from others:
constexpr double kFromNextBins = 0.03, kFromNextRegions = 0.02;
// and this much of each density is even.
constexpr double kEvenWeight = 0.1;

void add_scaled(Bins& sum, const Bins& other, double factor) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += factor * other[i];
}

// The density of least variance is in proportion to the root of the mean square.
void write_table(const Bins& squares, float* table) {
  Bins weights;
  for (int i = 0; i < std::ssize(weights); ++i) {
    double near = 0;
    for (int y = std::max(i / kSide - 1, 0); y <= std::min(i / kSide + 1, kSide - 1); ++y) {
      for (int step = -1; step <= 1; ++step)
        near += squares[y * kSide + (i + step + kSide) % kSide];
    }
    weights[i] = std::sqrt(squares[i] + kFromNextBins * near);
  }
  const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / weights.size();
  for (double& weight : weights) weight = mean > 0 ? weight / mean + kEvenWeight : 1;
  std::array<double, kSide> rows{};
  for (size_t y = 0; y < kSide; ++y) {
    rows[y] =
        write_cdf(std::span(weights).subspan(y * kSide, kSide), table + (y + 1) * (kSide + 1));
  }
  write_cdf(rows, table);
}

}  // namespace

SkyGuide::SkyGuide() : cdfs(kTableSize) { write_table({}, cdfs.data()); }

SkyGuide::SkyGuide(std::span<const Vec3f> points, int most_regions_along) : SkyGuide() {
  if (points.empty()) return;
  Vec3f size{};
  std::vector<float> places(points.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(points, places.begin(), [&](const Vec3f& p) { return p[axis]; });
    const auto ranked = [&](size_t rank) {
      std::ranges::nth_element(places, places.begin() + ptrdiff_t(rank));
      return places[rank];
    };
    corner[axis] = ranked(places.size() / 50);
    size[axis] = ranked(places.size() - 1 - places.size() / 50) - corner[axis];
  }
  const float longest = std::max({size.x, size.y, size.z});
  if (!(longest > 0)) return;
  regions_per_unit = float(most_regions_along) / longest;
  for (int axis = 0; axis < 3; ++axis) {
    counts[axis] = std::max(int(std::lround(size[axis] * regions_per_unit)), 1);
  }
  table_starts.resize(region_count());
}

void SkyGuide::learn(const std::vector<Bins>& squares, const std::vector<int>& visits) {
  // The first table serves the regions that were not visited.
  Bins overall{};
  int tables = 1;
  for (int region = 0; region < region_count(); ++region) {
    add_scaled(overall, squares[region], visits[region]);
    if (visits[region] > 0) table_starts[region] = kTableSize * tables++;
  }
  cdfs.resize(size_t(kTableSize) * tables);
  write_table(overall, cdfs.data());
  parallel_for(region_count(), [&](int region) {
    if (visits[region] == 0) return;
    Bins pooled = squares[region];
    for (int axis = 0, step = 1; axis < 3; step *= counts[axis++]) {
      const int place = region / step % counts[axis];
      if (place > 0) add_scaled(pooled, squares[region - step], kFromNextRegions);
      if (place + 1 < counts[axis]) add_scaled(pooled, squares[region + step], kFromNextRegions);
    }
    write_table(pooled, &cdfs[table_starts[region]]);
  });
}

}  // namespace delray
