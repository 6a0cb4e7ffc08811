#include "world/overlaps.h"

#include <algorithm>
#include <cmath>

namespace delray {
namespace {

struct Bounded {
  int index;
  Vec3d low, high, normal;
};

Bounded bounded(const Patch& patch, int index) {
  const auto& [a, b, c] = patch.corners;
  Bounded result{index, {}, {}, normalize(cross(b - a, c - a))};
  for (int axis = 0; axis < 3; ++axis) {
    result.low[axis] = std::min({a[axis], b[axis], c[axis]}) - patch.thickness;
    result.high[axis] = std::max({a[axis], b[axis], c[axis]}) + patch.thickness;
  }
  return result;
}

// The least and greatest of the corners' distances from `origin` along `direction`.
std::pair<double, double> extent(const Patch& patch, Vec3d origin, Vec3d direction) {
  const auto along = [&](int i) { return dot(patch.corners[i] - origin, direction); };
  return std::minmax({along(0), along(1), along(2)});
}

// Whether `other` comes close to the plane of `own`, and lies beyond none of its edges.
bool reaches(const Patch& own, Vec3d normal, const Patch& other) {
  const auto [low, high] = extent(other, own.corners[0], normal);
  const double gap = own.thickness + other.thickness;
  if (low > gap || high < -gap) return false;
  for (int i = 0; i < 3; ++i) {
    const Vec3d edge = own.corners[(i + 1) % 3] - own.corners[i];
    const double depth = extent(other, own.corners[i], cross(normal, edge)).second;
    if (depth <= 1e-6 * dot(edge, edge)) return false;
  }
  return true;
}

}  // namespace

void for_each_overlap(const std::vector<Patch>& patches,
                      const std::function<void(int, int)>& visit) {
  std::vector<Bounded> sorted;
  sorted.reserve(patches.size());
  for (const Patch& patch : patches) sorted.push_back(bounded(patch, int(sorted.size())));
  std::ranges::sort(sorted, {}, [](const Bounded& item) { return item.low.x; });
  for (auto a = sorted.begin(); a != sorted.end(); ++a) {
    for (auto b = a + 1; b != sorted.end() && b->low.x <= a->high.x; ++b) {
      const bool boxes_meet = b->low.y <= a->high.y && a->low.y <= b->high.y &&
                              b->low.z <= a->high.z && a->low.z <= b->high.z;
      if (boxes_meet && std::abs(dot(a->normal, b->normal)) > 1 - 1e-6 &&
          reaches(patches[a->index], a->normal, patches[b->index]) &&
          reaches(patches[b->index], b->normal, patches[a->index])) {
        visit(a->index, b->index);
      }
    }
  }
}

}  // namespace delray
