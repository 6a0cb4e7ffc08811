#include "world/triangle_pairs.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "support/scene_folder.h"

namespace delray::test {
namespace {

// Three rough sheets, whose triangles start at any corner and are at times without a partner. The
// upper two are see-through.
Scene rough_sheets(std::mt19937& random) {
  constexpr int kSide = 12;
  Scene scene;
  for (int sheet = 0; sheet < 3; ++sheet) {
    const int first = int(scene.vertices.size());
    for (int i = 0; i < kSide * kSide; ++i) {
      const float height = float(sheet) + float(random() % 100) / 200;
      const int row = i / kSide, column = i % kSide;
      scene.vertices.push_back({{float(column), float(row), height}, {}, {}});
      if (row == 0 || column == 0) continue;
      const int a = first + i, b = a - 1, c = b - kSide, d = a - kSide;
      for (std::array corners : {std::array{a, b, c}, std::array{a, c, d}}) {
        std::ranges::rotate(corners, corners.begin() + int(random() % 3));
        if (random() % 20 != 0) scene.triangles.push_back({corners, std::min(sheet, 1)});
      }
    }
  }
  scene.spheres.push_back({{5, 5, 3}, 1, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 0});
  return scene;
}

bool agree(const Hit<float>& a, const Hit<float>& b) {
  return a.primitive == b.primitive && a.instance == b.instance &&
         near({a.distance, a.u, a.v}, {b.distance, b.u, b.v}, 1e-4f);
}

bool all_agree(const std::vector<Crossing<float>>& a, const std::vector<Crossing<float>>& b) {
  return !a.empty() && std::ranges::equal(a, b, [](const auto& one, const auto& other) {
    return one.slot == other.slot && agree(one.hit, other.hit);
  });
}

TEST_CASE("Rays meet paired triangles where they meet single ones", "[world]") {
  std::mt19937 random(1);
  const Scene scene = rough_sheets(random);
  REQUIRE(!TrianglePairs(scene.triangles).empty());
  const Accelerator single(scene, {false, true}), paired(scene, {false, true}, 0);

  const auto up_to = [&](float most) { return most * float(random() % 100'000) / 100'000; };
  std::vector<Ray<float>> rays(2001);
  for (Ray<float>& ray : rays) {
    ray = {{up_to(11), up_to(11), 5}, 3 + up_to(4), normalize(Vec3f{up_to(1), up_to(1), -2})};
  }
  std::vector<int32_t> slots(rays.size());
  std::iota(slots.begin(), slots.end(), 0);

  std::vector<Hit<float>> hits(rays.size()), paired_hits(rays.size());
  single.intersect(slots, rays.data(), Coherence::none, hits.data());
  paired.intersect(slots, rays.data(), Coherence::none, paired_hits.data());
  CHECK(std::ranges::equal(hits, paired_hits, agree));

  std::vector<Crossing<float>> crossings, paired_crossings;
  single.find_all(slots, rays.data(), crossings);
  paired.find_all(slots, rays.data(), paired_crossings);
  CHECK(all_agree(crossings, paired_crossings));

  std::vector<uint8_t> blocked(rays.size()), paired_blocked(rays.size());
  single.find_blockers(slots, rays.data(), blocked.data(), crossings);
  paired.find_blockers(slots, rays.data(), paired_blocked.data(), paired_crossings);
  CHECK(blocked == paired_blocked);
  CHECK(all_agree(crossings, paired_crossings));
}

TEST_CASE("Only neighbours of one surface and winding are paired", "[world]") {
  const auto is_paired = [](Triangle second) {
    return !TrianglePairs(std::array{Triangle{{0, 1, 2}, 0}, second}).empty();
  };
  CHECK(is_paired({{0, 2, 3}, 0}));
  CHECK(!is_paired({{0, 2, 3}, 1}));
  CHECK(!is_paired({{0, 3, 2}, 0}));
  CHECK(!is_paired({{2, 1, 0}, 0}));
  CHECK(!is_paired({{0, 3, 4}, 0}));
}

}  // namespace
}  // namespace delray::test
