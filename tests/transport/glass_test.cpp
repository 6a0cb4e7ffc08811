// Glass that touches, holds or overlaps other glass.

#include "transport/studio.h"

namespace delray::test {
namespace {

constexpr double kOuter = 2.4, kInner = 1.9;
const Framing kHeadOn{.width = 0.01, .spp = 256};

// What gets through flat boundaries between these indices, head on, after any number of echoes.
double transmittance_of(const std::vector<double>& indices) {
  double odds = 0;
  for (size_t i = 1; i < indices.size(); ++i) {
    odds += std::pow(indices[i] - indices[i - 1], 2) / (4 * indices[i] * indices[i - 1]);
  }
  return 1 / (1 + odds);
}

std::string slab(const Studio& studio, const std::string& keys, double low, double high,
                 double width) {
  return studio.shape("cube", keys, {0, (low + high) / 2, 0}, {width, high - low, width});
}

// Of a lamp below the primitives, in whichever order they are written.
void check_transmittance(Studio& studio, Primitives primitives, double expected) {
  primitives.push_back(studio.shape("quad", lamp("1"), {0, -3, 0}));
  for (int order = 0; order < 2; ++order) {
    CAPTURE(primitives);
    CHECK(studio.brightness(primitives, kHeadOn) == Approx(expected).epsilon(0.02));
    std::ranges::reverse(primitives);
  }
}

std::string inked(double ior, double absorption) {
  return glass(ior) +
         fmt::format(R"(, "int_medium": {{"type": "homogeneous", "sigma_a": {}}})", absorption);
}

}  // namespace

TEST_CASE("Glasses that meet refract by the ratio of their indices", "[transport]") {
  for (const Pose& pose : kPoses) {
    CAPTURE(pose.name);
    Studio studio(pose);
    const auto check = [&](double low, double high, const std::vector<double>& indices) {
      check_transmittance(
          studio, {slab(studio, glass(kOuter), 0, 1, 4), slab(studio, glass(kInner), low, high, 2)},
          transmittance_of(indices));
    };
    check(-1, 0, {1, kOuter, kInner, 1});
    check(-1, 0.3, {1, kOuter, kInner, 1});
    check(0.3, 0.6, {1, kOuter, kInner, kOuter, 1});
    check(0.3, 1, {1, kInner, kOuter, 1});
    check(-1, -0.01, {1, kOuter, 1, kInner, 1});
  }
}

TEST_CASE("Closed glass with every face written twice is the same glass", "[transport]") {
  const std::string corners =
      "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv -1 1 -1\nv 1 1 -1\nv 1 1 1\nv -1 1 1\n";
  const std::string ends = "f 1 2 3 4\nf 8 7 6 5\n", ends_back = "f 4 3 2 1\nf 5 6 7 8\n";
  const std::string sides = "f 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\n";
  const std::string sides_back = "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
  const std::string faces =
      GENERATE_COPY(ends + sides + ends_back + sides_back, ends_back + sides_back + ends + sides,
                    ends_back + sides + ends + sides_back,
                    // These copies are cut along the same diagonals as the first.
                    ends + sides + "f 1 4 3 2\nf 8 5 6 7\n" + sides_back);
  for (const Pose& pose : kPoses) {
    CAPTURE(pose.name, faces);
    Studio studio(pose);
    studio.write("block.obj", corners + faces);
    const std::string block = studio.shape("block.obj", glass(kOuter));
    check_transmittance(studio, {block}, transmittance_of({1, kOuter, 1}));
    check_transmittance(studio, {block, slab(studio, glass(kInner), 0.3, 0.6, 1)},
                        transmittance_of({1, kOuter, kInner, kOuter, 1}));
  }
}

TEST_CASE("Bubbles and open surfaces have relative indices", "[transport]") {
  Studio studio(kTurned);
  const std::string block = slab(studio, glass(kOuter), 0, 1, 4);
  const double hollow = transmittance_of({1, kOuter, 1, kOuter, 1});
  check_transmittance(studio, {block, slab(studio, glass(1 / kOuter), 0.3, 0.6, 2)}, hollow);

  studio.write("inward.obj",
               "v -1 .3 -1\nv 1 .3 -1\nv 1 .3 1\nv -1 .3 1\nv -1 .6 -1\nv 1 .6 -1\nv 1 .6 1\n"
               "v -1 .6 1\nf 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
  check_transmittance(studio, {block, studio.shape("inward.obj", glass(kOuter))}, hollow);

  check_transmittance(studio,
                      {block, studio.shape("quad", glass(2), {0, 0.6, 0}),
                       studio.shape("quad", glass(2), {0, 0.3, 0}, face_down(1))},
                      transmittance_of({1, kOuter, 2 * kOuter, kOuter, 1}));
}

TEST_CASE("The smaller volume fills an overlap with its medium", "[transport]") {
  for (const Pose& pose : {kUpright, kTurned}) {
    CAPTURE(pose.name);
    Studio studio(pose);
    const auto check = [&](const std::string& keys, double low, double high, double depth) {
      // Only the two outer boundaries reflect.
      const double reflected = 0.04, kept = std::exp(-depth);
      check_transmittance(studio,
                          {slab(studio, inked(1.5, 1), 0, 1, 4), slab(studio, keys, low, high, 2)},
                          std::pow(1 - reflected, 2) * kept / (1 - std::pow(reflected * kept, 2)));
    };
    check(inked(1.5, 0.2), -1, 0, 1 + 0.2);
    check(inked(1.5, 0.2), -1, 0.5, 0.5 + 1.5 * 0.2);
    check(inked(1.5, 0.2), 0.2, 0.7, 0.5 + 0.5 * 0.2);
    check(glass(1.5), 0.2, 0.7, 0.5);
  }
}

TEST_CASE("A camera inside nested glass sees the square of the innermost index", "[transport]") {
  Studio studio(kTurned);
  const Vec3d eye = Framing().eye;
  for (const char* type : {"sphere", "cube"}) {
    CAPTURE(type);
    CHECK(studio.brightness({kWhiteSky, studio.shape(type, glass(1.5), eye, Vec3d::all(2)),
                             studio.shape(type, glass(1.33), eye)}) ==
          Approx(1.33 * 1.33).epsilon(1e-3));
  }
}

TEST_CASE("Touching and overlapping glass vanishes in a furnace", "[transport]") {
  for (const Pose& pose : kPoses) {
    Studio studio(pose);
    const auto block = [&](double ior, Vec3d center, Vec3d size = Vec3d::all(1)) {
      return studio.shape("cube", glass(ior), center, size);
    };
    for (Primitives primitives : std::vector<Primitives>{
             {block(1.5, {-0.5, 0, 0}), block(1.5, {0.5, 0, 0})},
             {block(1.5, {-0.5, 0, 0}), block(1.33, {0.5, 0.2, 0.1})},
             {block(1.5, {-0.3, 0, 0}), block(1.33, {0.3, 0, 0})},
             {block(1.5, {}), block(1.5, {})},
             {block(1.5, {}), block(1.33, {0, 0.1, 0}, Vec3d::all(0.8))},
             {block(1.5, {}),
              studio.shape("sphere", glass(1.33), {0.4, 0.3, 0}, Vec3d::all(0.5))}}) {
      CAPTURE(pose.name, primitives);
      primitives.push_back(kWhiteSky);
      CHECK(studio.brightness(primitives, {.eye = {2, 3, 1.5}, .width = 1.5, .resolution = 16}) ==
            Approx(1).epsilon(0.002));
    }
  }
}

TEST_CASE("A floor under glass is seen through one boundary", "[transport]") {
  for (const Pose& pose : kPoses) {
    CAPTURE(pose.name);
    Studio studio(pose);
    const auto brightness = [&](double low) {
      return studio.brightness({kWhiteSky, slab(studio, glass(1.5), low, 0.2, 4),
                                studio.shape("quad", matte("0.5"), {}, Vec3d::all(9))},
                               {.spp = 256});
    };
    CHECK(brightness(0) == Approx(brightness(-0.1)).epsilon(0.02));
  }
}

}  // namespace delray::test
