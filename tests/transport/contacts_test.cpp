// Faces that lie in one place, or nearly so.

#include <random>

#include "transport/studio.h"

namespace delray::test {
namespace {

constexpr Vec3f kRed{0.8f, 0.1f, 0.1f}, kBlue{0.1f, 0.1f, 0.8f};
const std::string kRedPaint = matte("[0.8, 0.1, 0.1]"), kBluePaint = matte("[0.1, 0.1, 0.8]");
const Vec3d kWide = Vec3d::all(5);

// Runs the check in each pose, from near and from afar.
template <class Check>
void from_everywhere(const Check& check) {
  for (const Pose& pose : kPoses) {
    Studio studio(pose);
    for (const Vec3d& eye : {Vec3d{0.4, 3, 0.7}, Vec3d{300, 200, 50}}) {
      CAPTURE(pose.name, eye.y);
      check(studio, eye);
    }
  }
}

// Whether every pixel shows this colour under a white sky, in whichever order the scene is written.
void check_paint(Studio& studio, Primitives primitives, const Framing& framing, Vec3f color) {
  primitives.push_back(kWhiteSky);
  for (int order = 0; order < 2; ++order) {
    CAPTURE(primitives);
    const Frame frame = studio.frame(primitives, framing);
    CHECK(largest_miss(frame.albedo, color) < 1e-5);
    CHECK(mean_of(frame.primal) == Approx(mean(color)).epsilon(0.03));
    std::ranges::reverse(primitives);
  }
}

// A unit square of this many cells a side.
std::string grid(int cells) {
  std::string obj;
  for (int row = 0; row <= cells; ++row) {
    for (int i = 0; i <= cells; ++i) {
      obj += fmt::format("v {} 0 {}\n", double(i) / cells - 0.5, double(row) / cells - 0.5);
    }
  }
  for (int row = 0; row < cells; ++row) {
    for (int a = row * (cells + 1) + 1; a < (row + 1) * (cells + 1); ++a) {
      obj += fmt::format("f {} {} {} {}\n", a, a + cells + 1, a + cells + 2, a + 1);
    }
  }
  return obj;
}

}  // namespace

TEST_CASE("Of two faces back to back, the one that faces the ray is seen", "[transport]") {
  from_everywhere([](Studio& studio, Vec3d eye) {
    for (const char* type : {"quad", "disk"}) {
      const Primitives wall = {studio.shape(type, kRedPaint, {}, kWide),
                               studio.shape(type, kBluePaint, {}, face_down(2))};
      check_paint(studio, wall, {.eye = eye}, kRed);
      check_paint(studio, wall, {.eye = -eye}, kBlue);
    }
  });
}

TEST_CASE("Of two faces that face one way, the smaller lies on top", "[transport]") {
  from_everywhere([](Studio& studio, Vec3d eye) {
    for (const char* under : {"quad", "disk"}) {
      for (const char* decal : {"quad", "disk"}) {
        check_paint(
            studio,
            {studio.shape(under, kBluePaint, {1, 0, 0.5}, kWide), studio.shape(decal, kRedPaint)},
            {.eye = eye}, kRed);
      }
    }
    // Two strips that only cross.
    check_paint(studio,
                {studio.shape("quad", kBluePaint, {9, 0, 0}, {20, 1, 1}),
                 studio.shape("quad", kRedPaint, {0, 0, 4}, {1, 1, 10})},
                {.eye = eye}, kRed);
  });
}

TEST_CASE("Of two equal shapes in one place, the later is seen", "[transport]") {
  from_everywhere([](Studio& studio, Vec3d eye) {
    for (const char* type : {"quad", "disk", "cube", "sphere"}) {
      CAPTURE(type);
      const Frame frame = studio.frame(
          {studio.shape(type, kBluePaint), studio.shape(type, kRedPaint)}, {.eye = eye});
      CHECK(largest_miss(frame.albedo, kRed) < 1e-5);
    }
  });
}

TEST_CASE("Instances follow the same order", "[transport]") {
  // So many that only some triangles of each are searched.
  constexpr int kUses = 80;
  Studio studio(kTurned);
  studio.write("tile.obj", grid(32));
  Primitives tiles;
  for (int i = 0; i < kUses; ++i) {
    tiles.push_back(studio.shape("tile.obj", matte("0"), {100.0 + 2 * i, 0, 0}));
  }
  const TestView apart(studio.scene(tiles));
  REQUIRE(apart.world.scene.instances.size() == kUses);
  CHECK(apart.world.contacts.marks.empty());

  for (const Primitives& pair : std::vector<Primitives>{
           {studio.shape("tile.obj", kRedPaint), studio.shape("tile.obj", kBluePaint, {}, kWide)},
           {studio.shape("tile.obj", kRedPaint, {}, {-2, 2, 2}),
            studio.shape("tile.obj", kBluePaint, {}, face_down(1))},
           {studio.shape("tile.obj", kRedPaint), studio.shape("quad", kBluePaint, {}, kWide)},
           {studio.shape("quad", kRedPaint), studio.shape("tile.obj", kBluePaint, {}, kWide)}}) {
    Primitives all = tiles;
    all.insert(all.begin() + kUses / 2, pair.begin(), pair.end());
    check_paint(studio, all, {.width = 0.9}, kRed);
  }
}

TEST_CASE("See-through faces in one place are layers over an opaque one", "[transport]") {
  from_everywhere([](Studio& studio, Vec3d eye) {
    const std::string first = studio.shape("quad", veil(0.5), {}, kWide),
                      second = studio.shape("disk", veil(0.2), {}, Vec3d::all(2)),
                      back = studio.shape("quad", veil(0.5), {}, face_down(5));
    const Framing framing{.eye = eye, .spp = 64};
    CHECK(studio.brightness({kWhiteSky, first, second}, framing) == Approx(0.4).epsilon(0.03));
    CHECK(studio.brightness({kWhiteSky, first, back}, framing) == Approx(0.5).epsilon(0.03));
    // The paint is lit as if it were on top.
    CHECK(studio.brightness({kWhiteSky, first, second, studio.shape("quad", matte("0.5"))},
                            framing) == Approx(0.2).epsilon(0.05));
  });
}

TEST_CASE("Shadows pass through the same layers as the camera's rays", "[transport]") {
  for (const Pose& pose : kPoses) {
    CAPTURE(pose.name);
    Studio studio(pose);
    const Vec3d above{0, 5, 0};
    const Primitives room = {studio.shape("quad", matte("0.5")),
                             studio.shape("point", R"("power": 100)", {0, 9, 0})};
    const auto fraction = [&](Primitives layers) {
      layers.insert(layers.end(), room.begin(), room.end());
      return studio.brightness(layers) / studio.brightness(room);
    };
    const std::string first = studio.shape("quad", veil(0.5), above, kWide);
    CHECK(fraction({first, studio.shape("disk", veil(0.2), above)}) == Approx(0.4).epsilon(1e-3));
    CHECK(fraction({first, studio.shape("quad", veil(0.5), above, face_down(5))}) ==
          Approx(0.5).epsilon(1e-3));
  }
}

TEST_CASE("A lamp that is flush with a larger or smaller face shines in full", "[transport]") {
  from_everywhere([](Studio& studio, Vec3d eye) {
    for (const char* type : {"quad", "disk"}) {
      const std::string light = studio.shape(type, lamp("3"), {}, Vec3d::all(2));
      for (const double size : {1, 9}) {
        const std::string face = studio.shape("quad", matte("0"), {}, Vec3d::all(size));
        CAPTURE(type, size);
        CHECK(largest_miss(studio.frame({light, face}, {.eye = eye}).emission, Vec3f::all(3)) <
              1e-5);
      }
      CHECK(largest_miss(
                studio.frame({light, studio.shape("quad", lamp("1"))}, {.eye = eye}).emission,
                Vec3f::all(4)) < 1e-5);
    }
  });
}

TEST_CASE("Flush and coincident lamps light a floor as they do alone", "[transport]") {
  for (const Pose& pose : kPoses) {
    CAPTURE(pose.name);
    Studio studio(pose);
    const Vec3d above{0, 4, 0};
    const std::string floor = studio.shape("quad", matte("0.5")),
                      light = studio.shape("quad", lamp("3"), above, face_down(8)),
                      ceiling = studio.shape("quad", matte("0"), above, face_down(30));
    const Framing framing{.spp = 128};
    const double alone = studio.brightness({floor, light}, framing);
    CHECK(studio.brightness({floor, light, ceiling}, framing) == Approx(alone).epsilon(0.005));
    CHECK(studio.brightness({floor, light, light}, framing) == Approx(2 * alone).epsilon(0.01));
  }
}

TEST_CASE("Whether two faces are one sheet does not depend on the camera's distance",
          "[transport]") {
  Studio studio(kTurned);
  for (const auto& [thickness, fraction] : {std::pair{3e-4, 0.4}, {0.01, 0.16}}) {
    for (const double distance : {0.1, 3.0, 1000.0}) {
      CAPTURE(thickness, distance);
      const std::string blind = studio.shape("cube", veil(0.6), {}, {1, thickness, 1});
      CHECK(studio.brightness({kWhiteSky, blind}, {.eye = {0, distance, 0}, .spp = 256}) ==
            Approx(fraction).epsilon(0.03));
    }
  }
}

TEST_CASE("A label stays on top of a wall whose file has few decimals", "[transport]") {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  for (const auto& [decimals, size] : {std::pair{4, 2.0}, {5, 0.3}, {6, 0.06}}) {
    for (int trial = 0; trial < 8; ++trial) {
      const auto any = [&] { return Vec3d{normal(random), normal(random), normal(random)}; };
      const Vec3d y = normalize(any()), x = normalize(cross(y, any())), z = cross(x, y);
      std::string model;
      for (const auto& [name, half] : {std::pair{"label", 0.15 * size}, {"wall", size}}) {
        for (const Vec3d corner : {x + z, x - z, -x - z, z - x}) {
          const Vec3d at = corner * half;
          model += fmt::format("v {0:.{3}f} {1:.{3}f} {2:.{3}f}\n", at.x, at.y, at.z, decimals);
        }
        model += fmt::format("usemtl {}\nf -4 -3 -2 -1\n", name);
      }
      Studio studio;
      studio.write("sign.obj", model);
      const std::string materials =
          R"("materials": {"label": {"type": "lambert", "albedo": [1,0,0]},
                                                     "wall": {"type": "lambert", "albedo": [0,0,1]}})";
      const Frame frame = studio.frame({studio.shape("sign.obj", materials), kWhiteSky},
                                       {.eye = y * size, .width = 0.15 * size});
      CAPTURE(model);
      CHECK(largest_miss(frame.primal, {1, 0, 0}) < 0.3);
    }
  }
}

}  // namespace delray::test
