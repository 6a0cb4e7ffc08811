#pragma once

// Two-sided exports write each face twice, the second time with its corners reversed. If such a
// face is bent, its copies pass through each other unless they are cut along the same diagonals.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/vector.h"

namespace delray {

// The same for the same corners in any order. Empty if the polygon is flat.
std::optional<uint64_t> hash_if_bent(std::span<const Vec3d> corners);

// Remembers bent polygons by their hashes.
class BentPolygons {
 public:
  explicit BentPolygons(size_t most);

  // The number of an earlier polygon that is likely to have the same corners.
  std::optional<uint32_t> find_or_add(uint64_t hash, uint32_t number);
  void prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }

 private:
  struct Slot {
    uint32_t check = 0;  // 0 if it is free
    uint32_t number = 0;
  };

  std::vector<Slot> slots_;
};

// If `corners` go round `twin`, either way, makes their `triangles` cover the same places as its
// own. Returns whether that changed them.
bool cut_like_twin(std::span<const Vec3d> twin, std::span<const Vec3d> corners,
                   std::vector<std::array<int, 3>>& triangles);

}  // namespace delray
