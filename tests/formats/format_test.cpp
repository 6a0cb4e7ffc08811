// What the format's keys mean.

#include <numbers>

#include "shading/bsdfs/conductor.h"
#include "support/scene_folder.h"

namespace delray::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

// The texture under `key` of a quad's bsdf.
Texture load_texture(SceneFolder& folder, const std::string& key, const std::string& json) {
  const TestScene scene = folder.load_primitives(
      fmt::format(R"({{"type": "quad", "bsdf": {{"type": "{}", "{}": {}}}}})",
                  key == "alpha" ? "transparency" : "oren_nayar", key, json));
  const Material& m = material_of(scene, 0);
  return scene.textures.at(key == "albedo"  ? m.albedo
                           : key == "bump"  ? m.bump
                           : key == "alpha" ? m.ratio
                                            : m.roughness);
}

TEST_CASE("A quad faces up with u along x and v along z", "[formats]") {
  const TestScene scene =
      SceneFolder().load_primitives(R"({"type": "quad", "transform": {"scale": [2, 1, 3]}})");
  REQUIRE(scene.triangles.size() == 2);
  for (const Triangle& triangle : scene.triangles)
    CHECK(near(area_vector(scene, triangle), {0, 3, 0}));
  for (const auto& vertex : scene.vertices) {
    CHECK(near(vertex.position, {2 * vertex.uv.x - 1, 0, 3 * vertex.uv.y - 1.5f}));
  }
  CHECK_FALSE(scene.surfaces[0].unit_tangents);
}

TEST_CASE("A cube faces outward even when mirrored", "[formats]") {
  const char* scale = GENERATE("[1, 2, 3]", "[-1, 2, 3]", "[-1, -2, -3]");
  const TestScene scene = SceneFolder().load_primitives(
      fmt::format(R"({{"type": "cube", "transform": {{"scale": {}}}}})", scale));
  CHECK(total_area(scene) == Approx(22));
  for (const Triangle& triangle : scene.triangles) {
    CHECK(dot(area_vector(scene, triangle), corner(scene, triangle, 0)) > 0);
  }
}

TEST_CASE("Each form of transform gives its axes", "[formats]") {
  struct Case {
    const char* json;
    Vec3f x, y, z;
  };
  const Case cases[] = {
      {R"({"rotation": [90, 0, 0]})", {1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
      {R"({"rotation": [0, 90, 0]})", {0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
      {R"({"rotation": [0, 0, 90]})", {0, 1, 0}, {-1, 0, 0}, {0, 0, 1}},
      {R"({"rotation": [90, 90, 90]})", {-1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
      {R"({"look_at": [5, 0, 0], "up": [1, 1, 0]})", {0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
      {R"({"look_at": [0, 5, 0]})", {1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
      {R"({"up": [2, 0, 0]})", {0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
      {R"({"x_axis": [0, 1, 0], "y_axis": [0, 0, 1]})", {0, 1, 0}, {0, 0, 1}, {1, 0, 0}},
      {"[0, 0, 1, 0,  1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 0, 1]", {0, 1, 0}, {0, 0, 1}, {1, 0, 0}},
  };
  SceneFolder folder;
  for (const Case& c : cases) {
    INFO(c.json);
    const RoundShape sphere =
        folder.load_primitives(fmt::format(R"({{"type": "sphere", "transform": {}}})", c.json))
            .spheres.at(0);
    CHECK(near(sphere.x_axis, c.x));
    CHECK(near(sphere.y_axis, c.y));
    CHECK(near(sphere.z_axis, c.z));
  }
}

TEST_CASE("A scene far from the origin keeps its detail", "[formats]") {
  SceneFolder folder;
  folder.write("scan.obj",
               "v 4500000.001 0 0\nv 4500000.002 0 0\nv 4500000.001 0.001 0\nf 1 2 3\n");
  const TestScene scene = folder.load(R"({"camera": {"transform": {"position": [4500000, 0, 1]}},
    "primitives": [{"type": "mesh", "file": "scan.obj"}]})");
  CHECK(near(corner(scene, scene.triangles.at(0), 1), {0.002f, 0, -1}, 1e-7f));
}

TEST_CASE("Power is spread over each kind of light", "[formats]") {
  const TestScene scene = SceneFolder().load_primitives(R"(
    {"type": "quad", "power": 6, "transform": {"scale": 2}},
    {"type": "sphere", "power": 6, "transform": {"scale": 2}},
    {"type": "disk", "power": 6, "cone_angle": 60, "transform": {"scale": 2}},
    {"type": "point", "power": 6},
    {"type": "infinite_sphere", "power": 6, "name": "sky", "transform": {"up": [1, 0, 0]}},
    {"type": "infinite_sphere_cap", "power": 6, "cap_angle": 60, "skydome": "sky"})");
  CHECK(emission_of(scene, scene.triangles.at(0).surface).x == Approx(6 / (pi * 4)));
  CHECK(emission_of(scene, scene.spheres.at(0).surface).x == Approx(6 / (pi * 16 * pi)));
  CHECK(emission_of(scene, scene.disks.at(0).surface).x == Approx(6 / (pi * 4 * pi)));
  CHECK(scene.surfaces[scene.disks[0].surface].cos_cone == Approx(0.5));
  CHECK(scene.points.at(0).intensity.x == Approx(6 / (4 * pi)));
  CHECK(scene.textures[scene.skies.at(0).emission].color.x == Approx(6 / (4 * pi)));
  CHECK(scene.suns.at(0).radiance.x == Approx(6 / pi));
  CHECK(near(scene.suns[0].direction, {1, 0, 0}));
}

TEST_CASE("The camera has x on its left and measures its lens in its own units", "[formats]") {
  const Camera camera = SceneFolder()
                            .load(R"({
    "primitives": [{"type": "sphere", "name": "ball", "transform": {"position": [0, 3, 1]}}],
    "camera": {"type": "thinlens", "fov": 90, "resolution": [4, 3], "aperture_size": 0.1,
      "focus_pivot": "ball", "aperture": {"type": "blade", "blades": 5, "angle": 1},
      "transform": {"position": [0, 0, 5], "look_at": [0, 0, 0], "scale": 2}}})")
                            .camera;
  CHECK(near(camera.right, {1, 0, 0}));
  CHECK(near(camera.up, {0, 1, 0}));
  CHECK(near(camera.forward, {0, 0, -1}));
  CHECK(camera.tan_half_fov == Approx(1));
  CHECK(camera.focus_distance == Approx(10));
  CHECK(camera.aperture_radius == Approx(0.2));
  CHECK(camera.aperture_blades == 5);
  CHECK(camera.blade_angle == 1);
}

TEST_CASE("Materials may be used before they are defined and come before their users",
          "[formats]") {
  const TestScene scene = SceneFolder().load(R"({
    "bsdfs": [{"name": "leaf", "type": "transparency", "alpha": 0.25, "albedo": 0.1, "base": "coat"},
              {"name": "coat", "type": "smooth_coat", "sigma_a": [1, 2, 3], "thickness": 2,
               "substrate": {"type": "conductor", "material": "Au"}},
              {"name": "spare", "type": "hair"}, {"type": "lambert", "albedo": "absent.png"}],
    "media": [{"name": "tea", "type": "homogeneous", "sigma_a": 2, "density": 3},
              {"name": "fog", "type": "homogeneous", "sigma_s": 1}],
    "primitives": [{"type": "cube", "bsdf": "leaf", "int_medium": "tea"}]})");
  REQUIRE(scene.materials.size() == 4);
  const Material& leaf = scene.materials.back();
  CHECK(leaf.kind == MaterialKind::mixed);
  CHECK(leaf.albedo == kNone);
  CHECK(scene.textures[leaf.ratio].color.x == 0.25f);
  CHECK(scene.materials[leaf.second].kind == MaterialKind::forward);
  const Material& coat = scene.materials[leaf.first];
  CHECK(near(coat.absorption, {2, 4, 6}));
  CHECK(coat.first < leaf.first);
  CHECK(scene.materials[coat.first].parameters.as<MetalIndex>().eta.x ==
        Approx(0.143).margin(1e-3));
  CHECK(scene.media.size() == 1);
  CHECK(scene.media.at(scene.surfaces[0].interior).x == 6);
}

TEST_CASE("Bitmaps are read at texel centres with v up", "[formats]") {
  SceneFolder folder;
  folder.write_pfm("t.pfm", 2, {1, 2, 3, 4});
  const Texture wraps = load_texture(folder, "albedo", R"("t.pfm")");
  CHECK(look_up(wraps, {0.25f, 0.75f}).y == 1);
  CHECK(look_up(wraps, {-3.25f, 7.25f}).y == 4);
  CHECK(look_up(wraps, {0, 0.75f}).y == 1.5f);
  CHECK(look_up(wraps, {0.25f, 1}).y == 2);
  CHECK(average(wraps).z == 2.5f);
  for (const float odd : {-1e-12f, 1e30f, -1e30f, NAN}) CHECK(look_up(wraps, {odd, odd}).x == 2.5f);

  const auto with = [&](const std::string& keys) {
    return load_texture(folder, "albedo", R"({"type": "bitmap", "file": "t.pfm", )" + keys + "}");
  };
  CHECK(look_up(with(R"("clamp": true, "scale": 2)"), {5, -5}).x == 8);
  CHECK(look_up(with(R"("interpolate": false)"), {0.51f, 0.99f}).x == 2);
  CHECK(look_up(with(R"("uv_scale": 0.5, "uv_offset": [0.5, 0])"), {0.5f, 0.5f}).x == 4);
  CHECK(look_up(with(R"("exponent": 2)"), {0.25f, 0.25f}).x == 9);
}

TEST_CASE("A sky wraps around but not over its poles", "[formats]") {
  SceneFolder folder;
  folder.write_pfm("sky.pfm", 2, {8, 0, NAN, -1});
  const TestScene scene =
      folder.load_primitives(R"({"type": "infinite_sphere", "emission": "sky.pfm"})");
  const Texture& sky = scene.textures[scene.skies.at(0).emission];
  CHECK(look_up(sky, {0.25f, 1}).x == 8);
  CHECK(look_up(sky, {1, 1}).x == 4);
  CHECK(look_up(sky, {0.25f, 0}).x == 0);
  CHECK(look_up(sky, {0.75f, 0}).x == 0);
}

TEST_CASE("Only colours are gamma-decoded and opacity prefers alpha", "[formats]") {
  const int bits = GENERATE(8, 16);
  SceneFolder folder;
  folder.write_picture("rgba.png", 1, 4, {0.2f, 0.4f, 0.6f, 0.8f}, bits);
  folder.write_picture("rgb.png", 1, 3, {0.2f, 0.4f, 0.6f}, bits);
  folder.write_picture("grey.png", 1, 1, {0.2f}, bits);
  const auto at = [&](const char* key, const char* json) {
    return look_up(load_texture(folder, key, json), {});
  };
  CHECK(at("albedo", R"("rgba.png")").z == Approx(std::pow(0.6, 2.2)));
  CHECK(at("albedo", R"("grey.png")").z == Approx(std::pow(0.2, 2.2)));
  CHECK(at("albedo", R"({"type": "bitmap", "file": "rgb.png", "gamma_correct": false})").z ==
        Approx(0.6));
  CHECK(at("roughness", R"("rgba.png")").x == Approx(0.4));
  CHECK(at("alpha", R"("rgba.png")").x == Approx(0.8));
  CHECK(at("alpha", R"("grey.png")").x == Approx(0.2));
  CHECK(at("alpha", R"("rgb.png")").x == 1);
}

TEST_CASE("Bump slopes span two texels or come from a normal map", "[formats]") {
  SceneFolder folder;
  std::vector<float> ramp;
  for (int y = 0; y < 8; ++y) {
    for (int x = 0; x < 8; ++x) ramp.push_back(float(x - 3 * y));
  }
  folder.write_pfm("ramp.pfm", 8, ramp);
  const Vec2f slopes = bump_slopes(
      load_texture(folder, "bump", R"({"type": "bitmap", "file": "ramp.pfm", "scale": 0.5})"),
      {0.47f, 0.52f});
  CHECK(slopes.x == Approx(1));
  CHECK(slopes.y == Approx(-3));

  folder.write_picture("normals.png", 1, 3, {0.8f, 0.4f, 1});
  const Vec2f tilt =
      bump_slopes(load_texture(folder, "bump",
                               R"({"type": "bitmap", "file": "normals.png", "normal_map": true})"),
                  {});
  CHECK(tilt.x == Approx(-0.6));
  CHECK(tilt.y == Approx(0.2));
}

TEST_CASE("A checker starts with its off colour", "[formats]") {
  SceneFolder folder;
  const Texture checker =
      load_texture(folder, "albedo", R"({"type": "checker", "res_u": 2, "res_v": 4})");
  CHECK(look_up(checker, {0.1f, 0.1f}).x == 0.2f);
  CHECK(look_up(checker, {0.6f, 0.1f}).x == 0.8f);
  CHECK(look_up(checker, {0.6f, 0.3f}).x == 0.2f);
}

TEST_CASE("The renderer block gives bare output names and unparsed methods", "[formats]") {
  const RenderDefaults defaults = SceneFolder()
                                      .load(R"({"renderer": {"spp": 7,
    "output_file": "../../up.png", "hdr_output_file": "C:\\far\\away.exr", "output_directory": "/",
    "reconstruct": {"levels": 3, "method": "filtered", "guide": "albedo"}, "blur": ["box:2"]}})")
                                      .defaults;
  CHECK(defaults.spp == 7);
  CHECK(defaults.outputs == std::vector<std::string>{"up.png", "away.exr"});
  CHECK(defaults.reconstruct == "filtered:levels=3,guide=albedo");
  CHECK(defaults.blurs == std::vector<std::string>{"box:2"});
}

TEST_CASE("The hash follows what changes the samples and nothing else", "[formats]") {
  const std::string json =
      R"({"camera": {"fov": 40}, "primitives": [{"type": "mesh", "file": "m.obj"},
    {"type": "infinite_sphere", "emission": "t.pfm"}]})";
  const std::string obj = "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  const auto hash = [&](const std::vector<std::string>& overrides, const std::string& more_obj = "",
                        float texel = 1, const std::string& kd = "1") {
    SceneFolder folder;
    folder.write("m.obj", obj + more_obj);
    folder.write("m.mtl", "newmtl a\nKd " + kd);
    folder.write_pfm("t.pfm", 1, {texel});
    return folder.load(json, overrides).hash;
  };
  const std::string plain = hash({});
  CHECK(hash({"renderer.spp=9", "camera.fov=4e1"}) == plain);
  CHECK(hash({"camera.fov=41"}) != plain);
  CHECK(hash({}, "f 3 2 1\n") != plain);
  CHECK(hash({}, "", 2) != plain);
  CHECK(hash({}, "", 1, "0.5") != plain);
}

TEST_CASE("Awkward scenes load as something that can be rendered", "[formats]") {
  SceneFolder folder;
  CHECK(folder.load("{}").skies.size() == 1);
  const TestScene scene = folder.load_primitives(R"(
    {"type": "quad", "power": 1, "transform": {"scale": [1, 1, 0]}},
    {"type": "sphere", "power": 1, "transform": {"scale": 0}},
    {"type": "disk", "emission": 1, "transform": {"scale": 0}},
    {"type": "disk", "transform": {"scale": [1, 0, 1]}},
    {"type": "cube", "emission": 0, "transform": {"scale": [1, 0, 1]}})");
  CHECK(scene.triangles.size() == 4);
  CHECK(scene.spheres.empty());
  REQUIRE(scene.disks.size() == 1);
  CHECK(near(scene.disks[0].z_axis, {0, 1, 0}));
  CHECK(scene.skies.size() == 1);
  CHECK_THAT(folder.notes, ContainsSubstring("primitives[0]: it has no area"));
  CHECK_THAT(folder.notes, ContainsSubstring("no light"));
}

TEST_CASE("The example scenes and the standard scenes load without remark", "[formats]") {
  const std::filesystem::path source = DELRAY_SOURCE_DIR;
  SceneFolder folder;
  for (const auto& scenes : {source / "scenes", source / "../shared/scenes"}) {
    if (!std::filesystem::exists(scenes)) {
      WARN("skipped, as it is absent: " << scenes);
      continue;
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scenes)) {
      if (entry.path().extension() != ".json") continue;
      INFO(entry.path());
      CHECK_FALSE(folder.load_file(entry.path()).triangles.empty());
      CHECK(folder.notes.empty());
    }
  }
}

}  // namespace
}  // namespace delray::test
