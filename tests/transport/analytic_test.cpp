// Scenes whose pictures are known in closed form.

#include <fmt/format.h>

#include <numbers>

#include "transport/traced.h"

namespace delray::test {
namespace {

constexpr double kPi = std::numbers::pi;

// The camera looks down at the origin from a height of 3.
double brightness(const std::string& primitives, const std::vector<std::string>& settings = {}) {
  const TestView view(SceneFolder().load(
      R"({"camera": {"resolution": [8, 8], "fov": 0.5,
                     "transform": {"position": [0, 3, 0], "look_at": [0, 0, 0], "up": [0, 0, 1]}},
          "media": [{"name": "ink", "type": "homogeneous", "sigma_a": 0.7, "sigma_s": 0}],
          "integrator": {"max_bounces": 200}, "primitives": [)" +
          primitives + "]}",
      settings));
  const Frame plain = traced(view, tracing(false), 2048);
  const Frame shifted = traced(view, tracing(true), 2048);
  const double result = mean_of(plain.primal) + mean_of(plain.emission);
  CHECK(mean_of(shifted.mixed_primal) + mean_of(shifted.emission) == Approx(result).epsilon(0.015));
  return result;
}

std::string over_floor(const std::string& light) {
  return R"({"type": "quad", "transform": {"scale": 0.5},
             "bsdf": {"type": "lambert", "albedo": 0.5}},)" +
         light;
}

}  // namespace

TEST_CASE("Materials that lose nothing vanish in a furnace", "[transport][long]") {
  for (const std::string material : {
           R"({"type": "lambert", "albedo": 1})",
           R"({"type": "mirror", "albedo": 1})",
           R"({"type": "dielectric"})",
           R"({"type": "plastic", "albedo": 1})",
           R"({"type": "thinsheet"})",
           R"({"type": "forward"})",
           R"({"type": "smooth_coat", "substrate": {"type": "mirror"}, "ior": 1.0001})",
           R"({"type": "transparency", "alpha": 0.3, "base": {"type": "lambert"}})",
           R"({"type": "mixed", "ratio": 0.3, "bsdf0": {"type": "lambert"},
               "bsdf1": {"type": "mirror"}})",
       }) {
    for (const std::string shape : {"sphere", "cube"}) {
      CAPTURE(material, shape);
      CHECK(brightness(fmt::format(R"({{"type": "infinite_sphere", "emission": 1}},
                {{"type": "quad", "transform": {{"position": [0, -2, 0], "scale": 9}}}},
                {{"type": "{}", "bsdf": {}, "transform": {{"rotation": [20, 0, 30]}}}})",
                                   shape, material),
                       {"camera.fov=40"}) == Approx(1).epsilon(0.005));
    }
  }
}

TEST_CASE("A closed glowing room sums its geometric series", "[transport][long]") {
  std::string walls;
  for (const char* place :
       {R"("position": [0, -4, 0])", R"("position": [0, 4, 0], "rotation": [180, 0, 0])",
        R"("position": [0, 0, -4], "rotation": [90, 0, 0])",
        R"("position": [0, 0, 4], "rotation": [-90, 0, 0])",
        R"("position": [4, 0, 0], "rotation": [0, 0, 90])",
        R"("position": [-4, 0, 0], "rotation": [0, 0, -90])"}) {
    walls += fmt::format(R"({}{{"type": "quad", "emission": 1, "transform": {{"scale": 8, {}}},
                               "bsdf": {{"type": "lambert", "albedo": 0.75}}}})",
                         walls.empty() ? "" : ",", place);
  }
  CHECK(brightness(walls) == Approx(4).epsilon(0.005));
  CHECK(brightness(walls, {"integrator.max_bounces=1"}) == Approx(1));
  CHECK(brightness(walls, {"integrator.max_bounces=3"}) == Approx(2.3125).epsilon(0.005));
  CHECK(brightness(walls, {"integrator.min_bounces=1"}) == Approx(3).epsilon(0.005));
}

TEST_CASE("Lights give their textbook irradiance", "[transport]") {
  const auto radiance = [](double irradiance) {
    return Approx(irradiance * 0.5 / kPi).epsilon(0.003);
  };
  const std::string above = R"("bsdf": {"type": "null"}, "emission": 1,
      "transform": {"position": [0, 4, 0], "rotation": [180, 0, 0], "scale": 0.9}})";
  CHECK(brightness(over_floor(R"({"type": "sphere", )" + above)) == radiance(kPi * 0.81 / 16));
  CHECK(brightness(over_floor(R"({"type": "disk", )" + above)) == radiance(kPi * 0.81 / 16.81));
  const double corner = 0.45 / std::hypot(4, 0.45);
  CHECK(brightness(over_floor(R"({"type": "quad", )" + above)) ==
        radiance(4 * corner * std::atan(corner)));
  CHECK(brightness(over_floor(R"({"type": "point", "power": 100,
                                  "transform": {"position": [3, 4, 0]}})")) ==
        radiance(100 / (4 * kPi) * 0.8 / 25));
  CHECK(brightness(over_floor(R"({"type": "infinite_sphere_cap", "emission": 1,
                                  "cap_angle": 30})")) == radiance(kPi / 4));
}

TEST_CASE("Absorption follows Beer's law, for shadow rays too", "[transport]") {
  const std::string ball = R"({"type": "sphere", "bsdf": {"type": "forward"}, "int_medium": "ink",
                               "transform": {"position": )";
  CHECK(brightness(ball + R"([0, 0, 0]}}, {"type": "infinite_sphere", "emission": 1})") ==
        Approx(std::exp(-1.4)).epsilon(0.003));
  CHECK(brightness(over_floor(ball + R"([3, 4, 0]}},
            {"type": "point", "power": 100, "transform": {"position": [6, 8, 0]}})")) ==
        Approx(std::exp(-1.4) * 0.8 / (4 * kPi) * 0.5 / kPi).epsilon(0.003));
}

TEST_CASE("Tungsten's bump map lets light through an open surface only", "[transport]") {
  SceneFolder folder;
  folder.write_pfm("map.pfm", 3, {0, 1, 0.5f, 1, 0, 0.2f, 0, 0.8f, 1});
  // The camera looks down at a floor that has no light but from below.
  const auto floor = [&](const char* type, const std::vector<std::string>& settings) {
    const TestView view(folder.load(fmt::format(R"({{"camera": {{"resolution": 8, "transform":
                           {{"position": [0, 1, 0], "look_at": 0, "up": [0, 0, 1]}}}},
            "primitives": [{{"type": "infinite_sphere_cap", "emission": 1, "cap_angle": 89,
                             "transform": {{"rotation": [180, 0, 0]}}}},
              {{"type": "{}", "transform": {{"scale": 3}},
                "bsdf": {{"type": "lambert", "bump": "map.pfm"}}}}]}})",
                                                type),
                                    settings));
    return mean_of(traced(view, tracing(false), 256).primal);
  };
  CHECK(floor("quad", {}) > 1e-3);
  CHECK(floor("quad", {"integrator.enable_consistency_checks=true"}) == 0);
  CHECK(floor("cube", {}) == 0);
  CHECK(floor("sphere", {}) == 0);
}

TEST_CASE("Each pixel samples its own filter, and no sample reaches another pixel", "[transport]") {
  // The fraction of each filter that lies over half a pixel to one side.
  const std::pair<const char*, double> filters[] = {{"dirac", 0},
                                                    {"box", 0},
                                                    {"tent", 0.125},
                                                    {"gaussian", 0.1585},
                                                    {"mitchell_netravali", 0.1207},
                                                    {"catmull_rom", 0.0807},
                                                    {"lanczos", 0.0808}};
  SceneFolder folder;
  for (const auto& [filter, fraction] : filters) {
    CAPTURE(filter);
    // A lamp fills the picture's right half.
    const TestView view(folder.load(fmt::format(
        R"({{"camera": {{"resolution": 8, "fov": 90, "reconstruction_filter": "{}",
                         "transform": {{"position": [0, 1, 0], "look_at": 0, "up": [0, 0, -1]}}}},
             "primitives": [{{"type": "quad", "emission": 1,
                              "transform": {{"position": [5, 0, 0], "scale": 10}}}}]}})",
        filter)));
    const Frame many = traced(view, {}, 1024), one = traced(view, {}, 1);
    for (int y = 0; y < 8; ++y) {
      CHECK(many.emission.at(0, 3, y) == Approx(fraction).margin(0.003));
      CHECK(many.emission.at(0, 4, y) == Approx(1 - fraction).margin(0.003));
      for (const int x : {3, 4}) CHECK(std::fmod(one.emission.at(0, x, y), 1.0f) == 0);
    }
  }
}

TEST_CASE("The two faces of a thin see-through sheet count once", "[transport]") {
  // The limit is 5e-4 of the root of the area, which is 7.1e-4 here.
  for (const auto& [thickness, fraction] :
       {std::pair{1e-4, 0.4}, {6e-4, 0.4}, {8e-4, 0.16}, {0.1, 0.16}}) {
    CAPTURE(thickness);
    const auto blind = [&, size = thickness](const char* position) {
      return fmt::format(R"({{"type": "cube", "transform": {{"position": {}, "scale": [1, {}, 1]}},
          "bsdf": {{"type": "transparency", "alpha": 0.6, "base": {{"type": "null"}}}}}},)",
                         position, size);
    };
    CHECK(brightness(blind("[0, 0, 0]") + R"({"type": "infinite_sphere", "emission": 1})") ==
          Approx(fraction).epsilon(0.01));
    CHECK(brightness(over_floor(blind("[3, 4, 0]") + R"({"type": "point", "power": 100,
                                    "transform": {"position": [6, 8, 0]}})")) ==
          Approx(fraction * 0.8 / (4 * kPi) * 0.5 / kPi).epsilon(0.003));
  }
}

}  // namespace delray::test
