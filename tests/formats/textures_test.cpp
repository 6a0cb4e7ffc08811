// Channels, tiles, vertex colours and texels that are replaced.

#include <limits>

#include "pipeline/farm.h"
#include "support/images.h"
#include "transport/studio.h"

namespace delray::test {
namespace {

constexpr float kEndless = std::numeric_limits<float>::infinity();

Texture albedo_of(SceneFolder& folder, const std::string& texture) {
  const TestScene scene = folder.load_primitives(R"({"type": "quad", )" + matte(texture) + "}");
  return scene.textures.at(material_of(scene, 0).albedo);
}

std::string problems_of(SceneFolder& folder, const std::string& keys) {
  return folder.problems(R"({"primitives": [{"type": "quad", )" + keys + "}]}");
}

// As a mesh file with colours would.
void paint_vertices(TestScene& scene, Vec3f color) {
  scene.colors.assign(scene.vertices.size(), color);
}

TEST_CASE("A bitmap can be one channel of its file", "[formats]") {
  SceneFolder folder;
  for (const int bits : {8, 16}) {
    folder.write_picture("rgba.png", 1, 4, {0.2f, 0.4f, 0.8f, 0.6f}, bits);
    const auto value = [&](const std::string& keys) {
      return look_up(albedo_of(folder, R"({"type": "bitmap", "file": "rgba.png", )" + keys + "}"),
                     {0.5f, 0.5f});
    };
    for (const auto& [channel, stored] :
         {std::pair{"r", 0.2f}, {"G", 0.4f}, {"b", 0.8f}, {"a", 0.6f}, {"luminance", 0.3864f}}) {
      CAPTURE(bits, channel);
      CHECK(near(value(fmt::format(R"("gamma_correct": false, "channel": "{}")", channel)),
                 Vec3f::all(stored), 4e-3f));
    }
    CHECK(near(value(R"("channel": "b")"), Vec3f::all(std::pow(0.8f, 2.2f))));
    CHECK(near(value(R"("channel": "a")"), Vec3f::all(0.6f)));
  }
  folder.write_pfm("grey.pfm", 1, {0.3f});
  CHECK(average(albedo_of(folder, R"({"type": "bitmap", "file": "grey.pfm", "channel": "a"})")).x ==
        1);
}

TEST_CASE("Each UDIM tile covers its own unit square", "[formats]") {
  SceneFolder folder;
  folder.write_pfm("t.1001.pfm", 2, {0.1f, 0.3f});
  folder.write_pfm("t.1002.pfm", 1, {0.5f});
  folder.write_pfm("t.1012.pfm", 1, {0.9f});
  const Texture texture = albedo_of(folder, R"("t.<UDIM>.pfm")");
  CHECK(look_up(texture, {0.01f, 0.5f}).x == Approx(0.1));
  CHECK(look_up(texture, {0.99f, 0.5f}).x == Approx(0.3));
  CHECK(look_up(texture, {1.5f, 0.5f}).x == Approx(0.5));
  CHECK(look_up(texture, {1.5f, 1.5f}).x == Approx(0.9));
  for (const Vec2f missing : {Vec2f{0.5f, 1.5f}, {-0.5f, 0.5f}, {11.5f, 0.5f}, {0.5f, -7}}) {
    CHECK(look_up(texture, missing).x == Approx(0.2));
  }

  const auto hash = [&] {
    return folder.load_primitives(R"({"type": "quad", "emission": "t.<udim>.pfm"})").hash;
  };
  const std::string before = hash();
  std::filesystem::rename(folder / "t.1012.pfm", folder / "t.1013.pfm");
  CHECK(hash() != before);
  CHECK_THAT(problems_of(folder, matte(R"("gone.<UDIM>.pfm")")),
             ContainsSubstring("gone.<UDIM>.pfm"));
}

TEST_CASE("Vertex colours multiply the albedo that asks for them", "[formats]") {
  Studio studio;
  const auto albedo = [&](const char* type, const std::string& texture) {
    TestScene scene = studio.scene({studio.shape(type, matte(texture))});
    paint_vertices(scene, {0.8f, 0.4f, 0.2f});
    return traced(TestView(std::move(scene)), tracing(false), 1).albedo;
  };
  const std::string painted = R"({"type": "vertex_colors", "scale": 0.5})";
  CHECK(largest_miss(albedo("quad", painted), {0.4f, 0.2f, 0.1f}) < 1e-5);
  CHECK(largest_miss(albedo("quad", "0.5"), Vec3f::all(0.5f)) < 1e-5);
  CHECK(largest_miss(albedo("sphere", painted), Vec3f::all(0.5f)) < 1e-5);
  CHECK_THAT(problems_of(studio, R"("emission": )" + painted),
             ContainsSubstring("can only be the albedo"));
}

TEST_CASE("Texels that a texture can't have are replaced, with a note", "[formats]") {
  SceneFolder folder;
  const auto texel = [&](const char* file, float u) {
    const std::string keys = R"({{"type": "bitmap", "file": "{}", "interpolate": false}})";
    return look_up(albedo_of(folder, fmt::format(fmt::runtime(keys), file)), {u, 0.5f}).x;
  };
  folder.write_pfm("bad.pfm", 4, {kEndless, std::nanf(""), -1, -kEndless});
  CHECK(texel("bad.pfm", 0.1f) == 1e15f);
  CHECK_THAT(folder.notes,
             ContainsSubstring("1 texel with a value that is infinite, which counts as 1e+15"));
  CHECK_THAT(folder.notes, ContainsSubstring("1 texel with a value that is not a number"));
  CHECK_THAT(folder.notes, ContainsSubstring("2 texels with a value that is negative"));
  for (const float u : {0.3f, 0.6f, 0.9f}) CHECK(texel("bad.pfm", u) == 0);

  folder.write_pfm("good.pfm", 1, {7});
  CHECK(texel("good.pfm", 0.5f) == 7);
  CHECK_THAT(folder.notes, !ContainsSubstring("with a value"));
}

TEST_CASE("A packed scene keeps its tiles, relief and vertex colours", "[formats]") {
  Studio studio;
  studio.write_pfm("t.1001.pfm", 1, {0.2f});
  studio.write_pfm("t.1002.pfm", 1, {0.9f});
  const std::string tiled = R"({"type": "bitmap", "file": "t.<UDIM>.pfm", "uv_scale": [2, 1]}, )";
  TestScene scene =
      studio.scene({studio.shape("quad", matte(tiled + steep_bumps(studio).back()), {-0.5, 0, 0}),
                    studio.shape("quad", matte(R"({"type": "vertex_colors"})"), {0.5, 0, 0})},
                   {.width = 2});
  paint_vertices(scene, {0.8f, 0.4f, 0.2f});
  const Frame remote = PackedScene(pack_scene(scene, scene)).trace(pack_sampling({}), {0, 4});
  const Frame local = traced(TestView(std::move(scene)), {}, 4);
  CHECK(mean_of(local.albedo) > 0.1);
  for (const auto layer : {&Frame::albedo, &Frame::normal, &Frame::primal}) {
    CHECK(largest_difference(remote.*layer, local.*layer) == 0);
  }
  CHECK(remote.rules == kLatestRules);
}

}  // namespace
}  // namespace delray::test
