// Bump maps and shading normals: which way they tilt, and that they neither make nor leak light.

#include "transport/studio.h"

namespace delray::test {
namespace {

constexpr int kRampTexels = 64;

// "u.pfm" and "v.pfm" rise from 0 to 1 that way. "u.png" and "v.png" are normals that lean there.
void write_slopes(const SceneFolder& folder) {
  std::vector<float> ramp(kRampTexels);
  for (int i = 0; i < kRampTexels; ++i) ramp[i] = float(i) / kRampTexels;
  folder.write_pfm("u.pfm", kRampTexels, ramp);
  folder.write_pfm("v.pfm", 1, {ramp.rbegin(), ramp.rend()});
  folder.write_picture("u.png", 1, 3, {0.8f, 0.5f, 0.9f}, 16);
  folder.write_picture("v.png", 1, 3, {0.5f, 0.8f, 0.9f}, 16);
}

// A square whose texture coordinates span this much, round the middle of the texture.
std::string square(double across, double up) {
  std::string obj = "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\n";
  for (const auto& [u, v] : {std::pair{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
    obj += fmt::format("vt {} {}\n", 0.5 + u * across / 2, 0.5 + v * up / 2);
  }
  return obj + "f 1/1 2/2 3/3 4/4\n";
}

// The direction in which the albedo rises, as seen from above.
Vec3d uphill(const Image& albedo) {
  const auto at = [&](int x, int y) { return double(albedo.at(0, x, y)); };
  return normalize(Vec3d{at(2, 1) - at(0, 1), 0, at(1, 2) - at(1, 0)});
}

struct Shape {
  const char* type;
  Vec3d center, scale;
  double view_width;
};

}  // namespace

TEST_CASE("Height and normal maps tilt alike on every shape, at any scale and uv size",
          "[transport]") {
  for (const Pose& pose : kPoses) {
    Studio studio(pose);
    write_slopes(studio);
    studio.write("small.obj", square(8e-4, 8e-4));
    studio.write("mirrored.obj", square(-1, 0.2));
    for (const Shape& shape : std::vector<Shape>{{"quad", {}, {10, 1, 3}, 0.3},
                                                 {"cube", {0, -0.5, 0}, {-1, 1, 1}, 0.3},
                                                 {"cube", {0, -0.5, 0}, {2, 1, 3}, 0.3},
                                                 {"disk", {0.3, 0, 0.4}, {1, 1, 1}, 0.01},
                                                 {"sphere", {0, -2, 0}, {2, 2, 2}, 0.01},
                                                 {"small.obj", {}, {1, 1, 1}, 1.5},
                                                 {"mirrored.obj", {}, {1, 1, 1}, 0.3}}) {
      for (const char* axis : {"u", "v"}) {
        CAPTURE(pose.name, shape.type, shape.scale.x, axis);
        // How far the normal is from one that leans uphill by this sine.
        const auto miss = [&](const std::string& bump, double lean) {
          const std::string keys = fmt::format(
              R"("bsdf": {{"type": "lambert", "albedo": "{}.pfm",
                           "bump": {{"type": "bitmap", {}}}}})",
              axis, bump);
          const Frame frame =
              studio.frame({studio.shape(shape.type, keys, shape.center, shape.scale)},
                           {.width = shape.view_width,
                            .resolution = 3,
                            .spp = 1,
                            .settings = {"camera.reconstruction_filter=dirac"}});
          const Vec3d expected = pose.vector(uphill(frame.albedo) * lean + Vec3d{0, 0.8, 0});
          return length(Vec3d::from(pixel(frame.normal, 1, 1)) - normalize(expected));
        };
        CHECK(miss(fmt::format(R"("file": "{}.png", "normal_map": true)", axis), 0.6) < 2e-3);
        CHECK(miss(fmt::format(R"("file": "{}.pfm", "height_map": true, "scale": {})", axis,
                               0.75 * kRampTexels / 2),
                   -0.6) < 2e-3);
      }
    }
  }
}

TEST_CASE("A plain bump keeps Tungsten's look", "[transport]") {
  Studio studio;
  write_slopes(studio);
  studio.write("small.obj", square(8e-4, 8e-4));
  studio.write("whole.obj", square(1, 1));
  const auto normal = [&](const char* type, const char* file, double size) {
    const std::string keys = fmt::format(
        R"("bsdf": {{"type": "lambert", "bump": {{"type": "bitmap", "file": "{}", "scale": {}}}}})",
        file, 0.75 * kRampTexels / 2);
    return pixel(studio.frame({studio.shape(type, keys, {}, Vec3d::all(size))}).normal, 4, 4);
  };
  CHECK(near(normal("whole.obj", "u.pfm", 1), {-0.6f, 0.8f, 0}, 1e-3f));
  // Its second slope runs down the image, and so leans uphill.
  CHECK(near(normal("whole.obj", "v.pfm", 1), {0, 0.8f, -0.6f}, 1e-3f));
  CHECK(near(normal("small.obj", "u.pfm", 1), {0, 1, 0}));
  CHECK(near(normal("quad", "u.pfm", 10), normalize(Vec3f{-0.075f, 1, 0}), 1e-3f));
}

TEST_CASE("Tilted normals neither make nor lose light in glass", "[transport]") {
  Studio studio(kTurned);
  studio.write("ball.obj", kOctahedron);
  write_slopes(studio);
  std::vector<std::string> bumps = steep_bumps(studio);
  // This one steers each reflection in a sphere further along the wall.
  bumps.emplace_back(R"("bump": {"type": "bitmap", "file": "u.png", "normal_map": true})");
  const Framing framing{.width = 1.4, .resolution = 12, .spp = 32};
  for (const std::string type : {"sphere", "cube", "ball.obj"}) {
    const auto furnace = [&](const std::string& bsdf) {
      const std::string smooth = type == "ball.obj" ? R"("smooth": true, )" : "";
      return Primitives{kWhiteSky,
                        studio.shape(type, fmt::format(R"({}"bsdf": {{{}}})", smooth, bsdf))};
    };
    const std::string rough = R"("type": "rough_dielectric", "roughness": 0.1)";
    for (const std::string& bump : bumps) {
      CAPTURE(type, bump);
      for (const std::string smooth : {R"("type": "dielectric", )", R"("type": "thinsheet", )"}) {
        CAPTURE(smooth);
        const Frame frame = studio.frame(furnace(smooth + bump), framing);
        CHECK(mean_of(frame.primal) + mean_of(frame.emission) == Approx(1).epsilon(0.002));
        CHECK(largest_miss(frame.primal, {}) < 1.001 * std::sqrt(3.0));
      }
      // Microfacets lose a little at each bounce, with or without a bump.
      const double brightness =
          studio.brightness(furnace(fmt::format("{}, {}", rough, bump)), framing);
      CHECK(brightness < 1.01);
      CHECK(brightness > 0.9 * studio.brightness(furnace(rough), framing));
    }
  }
}

TEST_CASE("A height or normal map loses no light on an opaque surface", "[transport]") {
  Studio studio(kTurned);
  const std::vector<std::string> bumps = steep_bumps(studio);
  for (const std::string& bump : {bumps[1], bumps[2]}) {
    for (const char* type : {"lambert", "mirror"}) {
      CAPTURE(bump, type);
      const std::string keys = fmt::format(R"("bsdf": {{"type": "{}", {}}})", type, bump);
      CHECK(studio.brightness({kWhiteSky, studio.shape("sphere", keys)},
                              {.width = 2, .spp = 256}) == Approx(1).epsilon(0.005));
    }
  }
}

TEST_CASE("A mesh's normal that lies almost in its face loses no light", "[transport]") {
  Studio studio;
  for (const char* normal : {"1 0 0", "1 0.3 0", "0 -0.3 1"}) {
    studio.write("face.obj",
                 fmt::format("v -1 0 -1\nv 0 0 2\nv 1 0 -1\nvn {}\nf 1//1 2//1 3//1\n", normal));
    for (const double height : {3, -3}) {
      CAPTURE(normal, height);
      const std::string face =
          studio.shape("face.obj", R"("smooth": true, "bsdf": {"type": "mirror"})");
      CHECK(studio.brightness({kWhiteSky, face}, {.eye = {1, height, 0.5}}) == Approx(1));
    }
  }
}

TEST_CASE("No light gets into a closed mesh", "[transport]") {
  const std::string sun = R"({"type": "infinite_sphere_cap", "emission": 100})";
  for (const Pose& pose : {kUpright, kPoses[2]}) {
    Studio studio(pose);
    studio.write("ball.obj", kOctahedron);
    std::vector<std::string> bumps = steep_bumps(studio);
    bumps.emplace_back(R"("bump": 0)");
    for (const std::string& bump : bumps) {
      const std::string keys = R"("bsdf": {"type": "plastic", "albedo": 0.9, )" + bump + "}";
      for (const std::string& room :
           {studio.shape("cube", keys, {}, Vec3d::all(3.3)),
            studio.shape("ball.obj", keys + R"(, "smooth": true)", {}, Vec3d::all(3.3))}) {
        CAPTURE(pose.name, room);
        // The camera's rays all but meet a corner of the ball, or run along an edge of the cube.
        const Frame frame = studio.frame(
            {kWhiteSky, sun, room},
            {.eye = {}, .target = {0, 1, 0}, .width = 2, .resolution = 24, .gradients = true});
        CHECK(mean_of(frame.mixed_primal) + mean_of(frame.emission) == 0);
      }
    }
  }
}

TEST_CASE("No ray slips through an edge or a corner", "[transport]") {
  for (const Pose& pose : kPoses) {
    Studio studio(pose);
    for (const Vec3d& target : {Vec3d{1, 1, 0}, Vec3d{1, 1, 1}, Vec3d{0.3, 1, 0.3}}) {
      CAPTURE(pose.name, target.x, target.z);
      CHECK(studio.brightness(
                {kWhiteSky, studio.shape("cube", matte("0.5"), {}, Vec3d::all(2))},
                {.eye = {0.1, 0.2, 0.3}, .target = target, .width = 1e-4, .spp = 128}) == 0);
    }
  }
}

}  // namespace delray::test
