// A mesh that is used many times is stored once, and looks the same for it.

#include <cmath>
#include <numbers>

#include "support/scene_folder.h"
#include "transport/tracer.h"

namespace delray::test {
namespace {

constexpr int kUses = 24, kRings = 32, kSegments = 64;

// A ball far from its file's origin, with a material for each half.
std::string ball() {
  std::string obj = "s 1\n";
  for (int ring = 0; ring <= kRings; ++ring) {
    for (int i = 0; i < kSegments; ++i) {
      const double down = std::numbers::pi * ring / kRings;
      const double around = 2 * std::numbers::pi * i / kSegments;
      obj += fmt::format("v {} {} {}\n", 50 + std::sin(down) * std::sin(around), std::cos(down),
                         std::sin(down) * std::cos(around));
    }
  }
  for (int ring = 0; ring < kRings; ++ring) {
    obj += ring < kRings / 2 ? "usemtl top\n" : "usemtl bottom\n";
    for (int i = 0; i < kSegments; ++i) {
      const int a = ring * kSegments + i + 1, b = ring * kSegments + (i + 1) % kSegments + 1;
      obj += fmt::format("f {} {} {} {}\n", a, a + kSegments, b + kSegments, b);
    }
  }
  return obj;
}

// Stretched and mirrored balls on a floor. With `copies`, each has a file of its own.
TestScene balls(SceneFolder& folder, bool copies) {
  constexpr const char* kLooks[] = {
      R"("bsdf": {"type": "lambert", "albedo": [0.8, 0.3, 0.1]})",
      R"("bsdf": {"type": "dielectric"}, "int_medium": {"type": "homogeneous", "sigma_a": 1})",
      R"("materials": {"top": {"type": "transparency", "alpha": 0.3}, "bottom": {"type": "mirror"}})"};
  std::string primitives = R"({"type": "quad", "transform": {"position": [0, -1, 0], "scale": 40}},
    {"type": "sphere", "emission": 20, "transform": {"position": [2, 9, 1], "scale": 2}})";
  const std::string obj = ball();
  for (int i = 0; i < kUses; ++i) {
    const std::string file = copies ? fmt::format("{}.obj", i) : i < 2 ? "./ball.obj" : "ball.obj";
    folder.write(file, obj);
    const double x = i % 2 == 0 ? 0.9 : -0.6;
    const int column = i % 6, row = i / 6;
    primitives += fmt::format(
        R"(, {{"type": "mesh", "file": "{}", "smooth": true, {},
               "transform": [{},0.3,0,{}, 0,0.8,0.2,0, 0,-0.2,0.5,{}, 0,0,0,1]}})",
        file, kLooks[(i + row) % 3], x, 2 * column - 5 - 50 * x, 2 * row - 3);
  }
  return folder.load(R"({"integrator": {"max_bounces": 6}, "camera": {"resolution": [36, 24],
    "transform": {"position": [0, 9, 7], "look_at": 0, "up": [0, 1, 0]}}, "primitives": [)" +
                     primitives + "]}");
}

Image picture(TestScene scene) {
  const TestView view(std::move(scene));
  Tracer tracer(view, {});
  tracer.trace({0, 16});
  CHECK(tracer.bad_samples() == 0);
  return tracer.frame().primal;
}

double relative_difference(const Image& a, const Image& b) {
  double difference = 0, sum = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) {
      difference += std::abs(a.at(1, x, y) - b.at(1, x, y));
      sum += b.at(1, x, y);
    }
  }
  return difference / sum;
}

TEST_CASE("A mesh that is used many times is stored once and renders as its copies do", "[world]") {
  SceneFolder folder;
  TestScene shared = balls(folder, false);
  const TestScene copied = balls(folder, true);
  REQUIRE(shared.instances.size() == kUses);
  CHECK(shared.triangles.size() <= 2 + 2 * kRings * kSegments);
  REQUIRE(copied.instances.empty());

  // The random numbers are the same, so only the few paths that rounding diverts differ.
  const Image expected = picture(copied);
  CHECK(relative_difference(picture(shared), expected) < 0.005);
  for (Instance<float>& instance : shared.instances) instance.handedness = 1;
  CHECK(relative_difference(picture(shared), expected) > 0.005);
}

TEST_CASE("Uses that shine or are flattened get triangles of their own", "[world]") {
  SceneFolder folder;
  folder.write("ball.obj", ball());
  std::string primitives = R"({"type": "mesh", "file": "ball.obj", "power": 1},
    {"type": "mesh", "file": "ball.obj", "transform": {"scale": [1, 0, 1]}})";
  for (int i = 0; i < kUses; ++i) primitives += R"(, {"type": "mesh", "file": "ball.obj"})";
  const TestScene scene = folder.load_primitives(primitives);
  REQUIRE(scene.instances.size() == kUses);
  CHECK(scene.instances[0].first_triangle > 1.9 * scene.instances[0].triangle_count);
  CHECK(emission_of(scene, 0).x > 0);
}

}  // namespace
}  // namespace delray::test
