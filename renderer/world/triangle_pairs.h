#pragma once

// Two triangles that share an edge make one of Embree's quads, flat or not. A hierarchy of half as
// many shapes is built in half the time and memory, and meets rays at the same points.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "core/memory.h"
#include "world/accelerator.h"

namespace delray {

class TrianglePairs {
 public:
  // Its halves are the vertices 0 1 3 and 2 3 1. A lone triangle repeats vertex 3 as 2.
  struct Quad {
    std::array<int32_t, 4> vertices;
    int32_t surface;
    int32_t first_triangle;
    std::array<uint8_t, 2> tips;  // which corner of each triangle is vertex 0, and vertex 2
  };

  TrianglePairs() = default;
  // Pairs those that follow each other. It stays empty if too few of them do.
  explicit TrianglePairs(std::span<const Triangle> triangles);

  bool empty() const { return count_ == 0; }
  std::span<const Quad> quads() const { return {memory_.as<Quad>(), count_}; }

  // Makes a hit on a quad one on its triangle. Other primitives have higher numbers than any quad.
  void resolve(Hit<float>& hit) const {
    if (size_t(hit.primitive) >= count_) return;
    const Quad& quad = quads()[hit.primitive];
    const bool is_second = hit.u + hit.v > 1 && quad.vertices[2] != quad.vertices[3];
    const float u = is_second ? 1 - hit.u : hit.u, v = is_second ? 1 - hit.v : hit.v;
    // Of the corners from the tip on, and round again.
    const float weights[] = {std::max(1 - u - v, 0.0f), u, v, std::max(1 - u - v, 0.0f), u, v};
    const int first_corner = 3 - quad.tips[is_second];
    hit.primitive = quad.first_triangle + is_second;
    hit.u = weights[first_corner + 1];
    hit.v = weights[first_corner + 2];
  }

  [[gnu::always_inline]] void prefetch(const Hit<float>& hit) const {
    if (size_t(hit.primitive) < count_) __builtin_prefetch(&quads()[hit.primitive].surface);
  }

 private:
  ZeroedBlock memory_;
  size_t count_ = 0;
};

}  // namespace delray
