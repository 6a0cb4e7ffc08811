#pragma once

// Small scenes that can be set up anywhere, at any angle and size, and must look the same there.

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "transport/traced.h"

namespace delray::test {

struct Pose {
  const char* name;
  Vec3d x, y, z, origin;

  Vec3d vector(Vec3d v) const { return x * v.x + y * v.y + z * v.z; }
};

inline Pose turned_pose(const char* name, double size, Vec3d origin) {
  const double third = size / 3;
  return {name, Vec3d{2, -1, 2} * third, Vec3d{2, 2, -1} * third, Vec3d{-1, 2, 2} * third, origin};
}

inline const Pose kUpright = {"upright", {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {}};
inline const Pose kTurned = turned_pose("turned", 1, {0.3, 0.1, -0.7});
inline const std::vector<Pose> kPoses = {kUpright, kTurned,
                                         turned_pose("small and far", 1e-3, {700, -300, 100}),
                                         turned_pose("large", 1e3, {})};

// A scale that turns a quad or disk to face down.
inline Vec3d face_down(double size) { return {size, -size, -size}; }

inline const std::string kWhiteSky = R"({"type": "infinite_sphere", "emission": 1})";

struct Framing {
  Vec3d eye = {0, 3, 0}, target{};
  double width = 0.2;  // at the target
  int resolution = 8, spp = 16;
  bool gradients = false;
  std::vector<std::string> settings{};
};

using Primitives = std::vector<std::string>;

class Studio : public SceneFolder {
 public:
  explicit Studio(const Pose& pose = kUpright) : pose_(pose) {}

  std::string shape(const std::string& type, const std::string& keys, Vec3d center = {},
                    Vec3d scale = Vec3d::all(1)) const {
    const Vec3d x = pose_.x * scale.x, y = pose_.y * scale.y, z = pose_.z * scale.z;
    const Vec3d at = pose_.origin + pose_.vector(center);
    const auto row = [&](int i) { return fmt::format("{},{},{},{}", x[i], y[i], z[i], at[i]); };
    const std::string kind = type.ends_with(".obj") ? R"(mesh", "file": ")" + type : type;
    return fmt::format(R"({{"type": "{}", "transform": [{}, {}, {}, 0,0,0,1], {}}})", kind, row(0),
                       row(1), row(2), keys);
  }

  // Seen from above, x runs right and z down the picture.
  TestScene scene(const Primitives& primitives, const Framing& framing = {}) {
    const auto text = [](Vec3d v) { return fmt::format("[{},{},{}]", v.x, v.y, v.z); };
    const double fov = 2 * std::atan(framing.width / 2 / length(framing.target - framing.eye));
    return load(fmt::format(R"({{"camera": {{"resolution": {}, "fov": {},
        "reconstruction_filter": "box",
        "transform": {{"position": {}, "look_at": {}, "up": {}}}}},
        "integrator": {{"max_bounces": 200}}, "primitives": [{}]}})",
                            framing.resolution, fov * 180 / std::numbers::pi,
                            text(pose_.origin + pose_.vector(framing.eye)),
                            text(pose_.origin + pose_.vector(framing.target)), text(-pose_.z),
                            fmt::join(primitives, ",")),
                framing.settings);
  }

  Frame frame(const Primitives& primitives, const Framing& framing = {}) {
    return traced(TestView(scene(primitives, framing)), tracing(framing.gradients), framing.spp);
  }

  double brightness(const Primitives& primitives, const Framing& framing = {}) {
    const Frame seen = frame(primitives, framing);
    return mean_of(seen.primal) + mean_of(seen.emission);
  }

 private:
  Pose pose_;
};

inline Vec3f pixel(const Image& image, int x, int y) {
  return {image.at(0, x, y), image.at(1, x, y), image.at(2, x, y)};
}

// The furthest that any pixel is from a colour.
inline double largest_miss(const Image& image, Vec3f color) {
  double largest = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      largest = std::max<double>(largest, length(pixel(image, x, y) - color));
    }
  }
  return largest;
}

inline std::string matte(const std::string& albedo) {
  return R"("bsdf": {"type": "lambert", "albedo": )" + albedo + "}";
}

inline std::string glass(double ior) {
  return fmt::format(R"("bsdf": {{"type": "dielectric", "ior": {}}})", ior);
}

// Black where it is not clear.
inline std::string veil(double alpha) {
  return fmt::format(
      R"("bsdf": {{"type": "transparency", "alpha": {}, "base": {{"type": "null"}}}})", alpha);
}

inline std::string lamp(const std::string& emission) {
  return R"("bsdf": {"type": "null"}, "emission": )" + emission;
}

// The coarsest ball, with normals that point away from its centre.
inline const std::string kOctahedron =
    "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n"
    "vn 1 0 0\nvn -1 0 0\nvn 0 1 0\nvn 0 -1 0\nvn 0 0 1\nvn 0 0 -1\n"
    "vt 0 0\nvt 1 0\nvt 0 1\n"
    "f 1/1/1 3/2/3 5/3/5\nf 3/1/3 2/2/2 5/3/5\nf 2/1/2 4/2/4 5/3/5\nf 4/1/4 1/2/1 5/3/5\n"
    "f 3/1/3 1/2/1 6/3/6\nf 2/1/2 3/2/3 6/3/6\nf 4/1/4 2/2/2 6/3/6\nf 1/1/1 4/2/4 6/3/6\n";

// Writes their bitmaps, and returns a bump of each kind, with slopes of up to about 35 degrees.
inline std::vector<std::string> steep_bumps(const SceneFolder& folder) {
  folder.write_pfm("hills.pfm", 3, {0, 0.6f, 0.3f, 0.6f, 0, 0.1f, 0, 0.5f, 0.6f});
  folder.write_picture("normals.png", 2, 3,
                       {0.8f, 0.5f, 0.9f, 0.5f, 0.2f, 0.9f, 0.3f, 0.7f, 0.9f, 0.5f, 0.8f, 0.9f});
  return {R"("bump": "hills.pfm")",
          R"("bump": {"type": "bitmap", "file": "hills.pfm", "height_map": true})",
          R"("bump": {"type": "bitmap", "file": "normals.png", "normal_map": true})"};
}

}  // namespace delray::test
