// Awkward scenes, from the file to the pixels.

#include <cmath>

#include "frame/image_output.h"
#include "reconstruct/methods.h"
#include "reconstruct/reconstruct.h"
#include "support/scene_folder.h"
#include "transport/tracer.h"

namespace delray::test {
namespace {

const std::string kSky = R"({"type": "infinite_sphere", "emission": 1})";
// From above, at a patch 0.35 wide round the origin.
const std::string kLookingDown = R"({"position": [0, 2, 0], "look_at": 0, "up": [0, 0, -1]})";

bool is_finite(const Image& image) {
  for (int c = 0; c < image.channels(); ++c) {
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        if (!std::isfinite(image.at(c, x, y))) return false;
      }
    }
  }
  return true;
}

// The mean of a small picture, which must be finite in every layer and after the default method.
double brightness(SceneFolder& folder, const std::string& primitives,
                  const std::string& pose = kLookingDown, const std::string& camera_keys = "") {
  INFO(primitives);
  const TestView view(folder.load(fmt::format(
      R"({{"camera": {{"resolution": 6, "fov": 10, "transform": {}{}}}, "primitives": [{}]}})",
      pose, camera_keys, primitives)));
  Tracer tracer(view, {});
  tracer.trace({0, 128});
  CHECK(tracer.bad_samples() == 0);
  Frame frame = tracer.frame();
  double sum = 0;
  for (int y = 0; y < 6; ++y) {
    for (int x = 0; x < 6; ++x) sum += frame.primal.at(0, x, y) + frame.emission.at(0, x, y);
  }
  reconstruct(frame, parse_reconstruction(default_reconstruction()), [](const std::string&) {});
  for (const Image* layer : {&frame.color, &frame.dx, &frame.dy, &frame.primal_variance,
                             &frame.dx_variance, &frame.albedo, &frame.normal}) {
    CHECK(is_finite(*layer));
  }
  return sum / 36;
}

auto about(double value) { return Approx(value).epsilon(0.02).margin(1e-6); }

std::string grey(const char* type, const std::string& transform = "{}") {
  return fmt::format(
      R"({{"type": "{}", "bsdf": {{"type": "lambert", "albedo": 0.5}}, "transform": {}}})", type,
      transform);
}

TEST_CASE("Scenes without lights or geometry render", "[world]") {
  SceneFolder folder;
  CHECK(brightness(folder, "") == about(1));
  CHECK(brightness(folder, grey("quad")) == about(0.5));
  CHECK(brightness(folder, R"({"type": "infinite_sphere", "emission": 3})") == about(3));
  CHECK(brightness(folder, R"({"type": "point", "power": 1})") == about(0));
}

TEST_CASE("Shapes that are smaller than the rounding of their place do no harm", "[world]") {
  SceneFolder folder;
  for (const char* type : {"sphere", "disk"}) {
    const std::string speck = fmt::format(
        R"({{"type": "{}", "transform": {{"position": [3e9, 3e9, 0], "scale": 0.05}}}})", type);
    CHECK(brightness(folder, speck) == Approx(1));
  }
}

TEST_CASE("Lights without area or seen edge on add nothing", "[world]") {
  SceneFolder folder;
  const std::string lit = kSky + ',' + grey("quad");
  for (const char* type : {"quad", "cube", "sphere", "disk"}) {
    for (const char* key : {"emission", "power"}) {
      CHECK(brightness(folder, lit + fmt::format(R"(, {{"type": "{}", "{}": 9,
        "transform": {{"position": [0, 1, 0], "scale": 0}}}})",
                                                 type, key)) == about(0.5));
    }
  }
  // In the floor's own plane, so that both cosines are exactly zero.
  for (const char* type : {"quad", "disk", "point"}) {
    CHECK(brightness(folder, lit + fmt::format(R"(, {{"type": "{}", "emission": 9,
      "transform": {{"position": [3, 0, 0]}}}})",
                                               type)) == about(0.5));
  }
}

TEST_CASE("Mirrored and flattened shapes keep their look", "[world]") {
  SceneFolder folder;
  for (const char* type : {"quad", "cube", "sphere", "disk"}) {
    for (const char* scale : {"[-1, 1, 1]", "-1", "[1, 0, 1]"}) {
      const std::string transform = fmt::format(R"({{"scale": {}}})", scale);
      CHECK(brightness(folder, kSky + ',' + grey(type, transform)) == about(0.5));
    }
  }
  CHECK(brightness(folder, R"({"type": "cube", "emission": 2, "transform": {"scale": -1}})") ==
        about(2));
  CHECK(brightness(folder, kSky + ',' + grey("cube", "[1,1,1,0, 1,1,1,0, 1,1,1,0, 0,0,0,1]")) ==
        about(1));
}

TEST_CASE("A camera inside glass sees radiance grow by the square of the index", "[world]") {
  SceneFolder folder;
  const std::string ball = kSky + R"(, {"type": "sphere", "transform": {"position": [0, 2, 0]},
    "bsdf": {"type": "dielectric", "ior": )";
  CHECK(brightness(folder, ball + "1.5}}") == about(2.25));
  CHECK(brightness(folder, ball + R"(1}, "int_medium": {"type": "homogeneous", "sigma_a": 1}})",
                   kLookingDown,
                   R"(, "medium": {"type": "homogeneous", "sigma_a": 1})") == about(std::exp(-1)));
}

TEST_CASE("Coincident faces don't shade each other", "[world]") {
  SceneFolder folder;
  for (const char* type : {"quad", "cube", "sphere", "disk"}) {
    const std::string shape = grey(type, R"({"rotation": [20, 30, 10]})");
    CHECK(brightness(folder, fmt::format("{0},{1},{1}", kSky, shape)) == about(0.5));
  }
  const std::string lamp = R"({"type": "quad", "emission": 4, "bsdf": {"type": "null"},
    "transform": {"position": [0, 3, 0], "scale": 2, "rotation": [170, 20, 0]}})";
  const std::string floor = grey("quad") + ',' + lamp;
  // As in Tungsten both give light, though a ray that meets them by chance sees only one.
  CHECK(brightness(folder, floor + ',' + lamp) ==
        Approx(2 * brightness(folder, floor)).epsilon(0.05));
}

TEST_CASE("Shading normals that face away give no black", "[world]") {
  SceneFolder folder;
  const auto with_normals = [&](const char* normals, const char* bsdf) {
    folder.write("m.obj",
                 fmt::format("v -1 0 -1\nv 0 0 2\nv 1 0 -1\n{}\nf 1//1 2//-1 3//1\n", normals));
    return brightness(folder, kSky + fmt::format(R"(, {{"type": "mesh", "file": "m.obj",
      "smooth": true, "bsdf": {{"type": "{}", "albedo": 0.5}}}})",
                                                 bsdf));
  };
  CHECK(with_normals("vn 0 -1 0", "lambert") == about(0.5));
  CHECK(with_normals("vn 0 -1 0", "mirror") == about(0.5));
  CHECK(with_normals("vn 0 0 0", "lambert") == about(0.5));
  for (const char* bsdf : {"lambert", "rough_plastic", "dielectric", "smooth_coat"}) {
    for (const char* normals : {"vn 1 0 0", "vn 1 -0.2 0", "vn 0 2 0\nvn 0 -1 0"}) {
      INFO(normals);
      CHECK(with_normals(normals, bsdf) > 0.02);
    }
  }
}

TEST_CASE("A huge floor does not shadow itself", "[world]") {
  SceneFolder folder;
  for (const char* scale : {"1e3", "1e6"}) {
    const std::string transform = fmt::format(R"({{"scale": {}, "rotation": [3, 0, 2]}})", scale);
    CHECK(brightness(folder, kSky + ',' + grey("quad", transform)) == about(0.5));
  }
}

// A narrow view along a direction.
double sky_toward(SceneFolder& folder, const std::string& sky, const char* direction) {
  return brightness(folder, R"({"type": "infinite_sphere", "emission": )" + sky + "}",
                    fmt::format(R"({{"look_at": [{}]}})", direction));
}

TEST_CASE("An environment has -x at its edges and +x in its middle", "[world]") {
  SceneFolder folder;
  folder.write_pfm("axes.pfm", 8, {5, 5, 5, 5, 5, 5, 5, 5,  //
                                   1, 2, 2, 3, 3, 4, 4, 1,  //
                                   6, 6, 6, 6, 6, 6, 6, 6});
  const std::pair<const char*, double> axes[] = {{"-1,0,0", 1}, {"0,0,-1", 2}, {"1,0,0", 3},
                                                 {"0,0,1", 4},  {"0,1,0", 5},  {"0,-1,0", 6}};
  for (const auto& [direction, label] : axes) {
    CHECK(sky_toward(folder, R"({"type": "bitmap", "file": "axes.pfm", "interpolate": false})",
                     direction) == about(label));
  }
}

TEST_CASE("One bright texel of an environment spreads evenly across the seam", "[world]") {
  SceneFolder folder;
  folder.write_pfm("one.pfm", 2, {0, 0, 1, 0, 0, 0});
  const auto toward = [&](const char* direction) {
    return sky_toward(folder, "\"one.pfm\"", direction);
  };
  CHECK(toward("-1,0,0") == about(toward("1,0,0")));
  CHECK(toward("0,0.5,-1") == about(toward("0,-0.5,-1")));
  CHECK(toward("0,0,-1") > 0.9);
  CHECK(toward("0,1,0") == about(0));
}

TEST_CASE("A texture's data window may start anywhere", "[world]") {
  SceneFolder folder;
  Image image(1, 1, 3);
  image.at(0, 0, 0) = 8;
  write_image(folder / "a.exr", image, {.window = {30, 40, 1, 1}, .display = {29, 39, 2, 2}});
  const TestScene scene = folder.load_primitives(R"({"type": "quad", "emission": "a.exr"})");
  const Texture& texture = scene.textures.at(scene.surfaces.at(0).emission);
  CHECK(look_up(texture, {0.75f, 0.25f}).x == 8);
  CHECK(look_up(texture, {0.25f, 0.75f}).x == 0);
}

TEST_CASE("Every public image serves as an environment", "[world]") {
  const std::filesystem::path files = DELRAY_SOURCE_DIR "/../shared/files";
  if (!std::filesystem::exists(files)) {
    WARN("skipped, as it is absent: " << files);
    return;
  }
  SceneFolder folder;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(files)) {
    if (entry.path().extension() != ".exr" && entry.path().extension() != ".hdr") continue;
    const std::string sky =
        fmt::format(R"(, {{"type": "infinite_sphere", "emission": "{}"}})", entry.path().string());
    CHECK(brightness(folder, grey("quad") + sky) >= 0);
  }
}

}  // namespace
}  // namespace delray::test
