#pragma once

// Which parts of the sky each region of the scene can see. Indoors, few samples of a sky get past
// the walls unless they are drawn toward the windows.
//
// A region has a density over the square of random numbers from which the sky is sampled.

#include <array>
#include <span>
#include <vector>

#include "shading/cdf.h"

namespace delray {

struct SkyGuide {
  static constexpr int kSide = 16;
  // The rows' CDF, and then those of the columns of each row.
  static constexpr int kTableSize = (kSide + 1) * (kSide + 1);
  // For each bin of the square, row by row.
  using Bins = std::array<double, size_t(kSide) * kSide>;

  // One region, with a uniform density.
  SkyGuide();
  // A grid of regions round most of the points, still uniform. Those at its rim extend for ever.
  SkyGuide(std::span<const Vec3f> points, int most_regions_along);

  int region_count() const { return counts.x * counts.y * counts.z; }
  // Takes each region's mean squares of what a sample in each bin gives, and how much it matters.
  void learn(const std::vector<Bins>& squares, const std::vector<int>& visits);

  Vec3f corner{};
  float regions_per_unit = 0;
  Vec3<int> counts{1, 1, 1};
  std::vector<int32_t> table_starts{0};  // by region
  std::vector<float> cdfs;
};

namespace DELRAY_ISA {

DELRAY_INLINE Int region_at(const SkyGuide& guide, const Vec& position) {
  const auto along = [&](int axis) {
    const Float place = (position[axis] - guide.corner[axis]) * guide.regions_per_unit;
    return clamp(to_int(min(place, 1e6f)), 0, guide.counts[axis] - 1);
  };
  return (along(2) * guide.counts.y + along(1)) * guide.counts.x + along(0);
}

// Redistributes u, and returns its new density.
DELRAY_INLINE Float steer(const SkyGuide& guide, Int region, Vec2<Float>& u) {
  constexpr int kSide = SkyGuide::kSide;
  const Int start = gather(guide.table_starts.data(), region);
  const Pick row = pick_with(guide.cdfs.data(), start, kSide, u.y);
  const Pick column =
      pick_with(guide.cdfs.data(), start + (row.cell + 1) * (kSide + 1), kSide, u.x);
  u = {min(column.coordinate, kBelowOne), min(row.coordinate, kBelowOne)};
  return row.density * column.density;
}

DELRAY_INLINE Float steered_density(const SkyGuide& guide, Int region, const Vec2<Float>& u) {
  constexpr int kSide = SkyGuide::kSide;
  const Int start = gather(guide.table_starts.data(), region);
  const Pick row = pick_of(guide.cdfs.data(), start, kSide, u.y);
  return row.density *
         pick_of(guide.cdfs.data(), start + (row.cell + 1) * (kSide + 1), kSide, u.x).density;
}

}  // namespace DELRAY_ISA
}  // namespace delray
