#include "world/triangle_pairs.h"

#include <numeric>
#include <optional>

#include "core/threads.h"
#include "scene/mesh.h"

namespace delray {
namespace {

using Quad = TrianglePairs::Quad;
using Tips = std::array<uint8_t, 2>;

// A lone triangle costs a ray as much as a pair does.
constexpr double kMostQuadsPerTriangle = 0.6;

// The corners opposite an edge that the two run along in opposite ways.
std::optional<Tips> find_tips(const Triangle& first, const Triangle& second) {
  if (first.surface != second.surface) return {};
  const std::array<int32_t, 3>&a = first.vertices, &b = second.vertices;
  for (uint8_t i = 0; i < 3; ++i) {
    for (uint8_t j = 0; j < 3; ++j) {
      if (a[(i + 1) % 3] == b[(j + 2) % 3] && a[(i + 2) % 3] == b[(j + 1) % 3] && a[i] != b[j]) {
        return Tips{i, j};
      }
    }
  }
  return {};
}

template <class Visit>
void for_each_quad(std::span<const Triangle> triangles, int begin, int end, Visit visit) {
  for (int i = begin; i < end;) {
    const auto tips = i + 1 < end ? find_tips(triangles[i], triangles[i + 1]) : std::nullopt;
    const Tips turn = tips.value_or(Tips{});
    const auto corner = [&](int step) { return triangles[i].vertices[(turn[0] + step) % 3]; };
    const int32_t far = tips ? triangles[i + 1].vertices[turn[1]] : corner(2);
    visit(Quad{{corner(0), corner(1), far, corner(2)}, triangles[i].surface, i, turn});
    i += tips ? 2 : 1;
  }
}

}  // namespace

TrianglePairs::TrianglePairs(std::span<const Triangle> triangles) {
  const int count = int(triangles.size());
  std::vector<size_t> firsts = map_blocks(count, kMeshBlock, [&](int begin, int end) {
    size_t in_block = 0;
    for_each_quad(triangles, begin, end, [&](const Quad&) { ++in_block; });
    return in_block;
  });
  firsts.insert(firsts.begin(), 0);
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  if (double(firsts.back()) > kMostQuadsPerTriangle * count) return;

  count_ = firsts.back();
  memory_ = ZeroedBlock(count_ * sizeof(Quad));
  parallel_blocks(count, kMeshBlock, [&](int begin, int end) {
    Quad* out = memory_.as<Quad>() + firsts[begin / kMeshBlock];
    for_each_quad(triangles, begin, end, [&](const Quad& quad) { *out++ = quad; });
  });
}

}  // namespace delray
