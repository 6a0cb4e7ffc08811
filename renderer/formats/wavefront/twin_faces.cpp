#include "formats/wavefront/twin_faces.h"

#include <algorithm>
#include <bit>

#include "core/memory.h"
#include "scene/mesh.h"

namespace delray {
namespace {

using Triangles = std::vector<std::array<int, 3>>;

// By more than the precision of a float.
bool is_bent(std::span<const Vec3d> corners) {
  if (corners.size() < 4) return false;
  Vec3d area{};
  double size = 0, height = 0;
  for (size_t i = 2; i < corners.size(); ++i) {
    area += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  }
  for (const Vec3d& corner : corners.subspan(1)) {
    const Vec3d way = corner - corners[0];
    size = std::max(size, dot(way, way));
    height = std::max(height, std::abs(dot(way, area)));
  }
  return height * height > 1e-14 * size * dot(area, area);
}

uint64_t hash_in_any_order(std::span<const Vec3d> corners) {
  uint64_t sum = 0;
  for (const Vec3d& corner : corners) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
      hash ^= std::bit_cast<uint64_t>(corner[axis] + 0.0);  // the sum turns -0 into 0
      hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
    }
    sum += (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9;
  }
  return sum ^ sum >> 32;
}

Triangles in_order(Triangles triangles) {
  for (auto& triangle : triangles) std::ranges::sort(triangle);
  std::ranges::sort(triangles);
  return triangles;
}

}  // namespace

std::optional<uint64_t> hash_if_bent(std::span<const Vec3d> corners) {
  if (!is_bent(corners)) return {};
  return hash_in_any_order(corners);
}

BentPolygons::BentPolygons(size_t most)
    : slots_(vector_in_huge_pages<Slot>(std::bit_ceil(most + most / 2 + 1))) {}

std::optional<uint32_t> BentPolygons::find_or_add(uint64_t hash, uint32_t number) {
  const uint32_t check = uint32_t(hash >> 32) | 1;
  for (uint64_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.check == check) return slot.number;
    if (slot.check != 0) continue;
    slot = {check, number};
    return {};
  }
}

bool cut_like_twin(std::span<const Vec3d> twin, std::span<const Vec3d> corners,
                   Triangles& triangles) {
  const int count = int(corners.size());
  for (const int step : {count - 1, 1}) {
    for (int start = 0; start < count; ++start) {
      const auto own = [&](int twins) { return int((start + int64_t(step) * twins) % count); };
      int same = 0;
      while (same < count && length(twin[same] - corners[own(same)]) == 0) ++same;
      if (same < count) continue;

      Triangles alike;
      triangulate(twin, alike);
      for (auto& triangle : alike) {
        for (int& corner : triangle) corner = own(corner);
        if (step != 1) std::swap(triangle[1], triangle[2]);
      }
      if (in_order(alike) == in_order(triangles)) return false;
      triangles = std::move(alike);
      return true;
    }
  }
  return false;
}

}  // namespace delray
