// A scene that a program builds in memory, with no file and no format.

#include "pipeline/loaded_scene.h"
#include "pipeline/render.h"
#include "support/catch.h"

namespace delray::test {
namespace {

// A glowing square that fills the picture, dark on the left.
struct Poster {
  ShotDocument operator()(Reading& reading) const {
    SceneBuilder& builder = reading.builder;
    const Place place{"poster", 7};
    ImageFile image;
    image.width = 2;
    image.height = image.channels = 1;
    image.storage = Storage::encoded_8_bit;
    image.bytes = texels;
    Texture glow = constant_texture({1, 1, 1});
    glow.kind = TextureKind::bitmap;
    glow.interpolate = false;
    glow.bitmap = builder.assets.request_bitmap(place, image, {Texels::linear_color});

    Mesh square;
    for (const Vec2f uv : {Vec2f{0, 0}, Vec2f{1, 0}, Vec2f{1, 1}, Vec2f{0, 1}}) {
      square.vertices.push_back({{width * (uv.x - 0.5), 4 * (uv.y - 0.5), 0}, {}, uv});
    }
    square.triangles = {{{0, 1, 2}, 0}, {{0, 2, last_corner}, 0}};
    Material paper;
    paper.ior = ior;
    const int surface = builder.add_surface({.object = builder.add_object("poster"),
                                             .material = builder.add_material(paper, place),
                                             .emission = builder.add_texture(glow)});
    builder.add_mesh({place, builder.assets.request_mesh(place, square), {}, {surface}});

    Shot shot;
    shot.position = {0, 0, 1};
    shot.camera.width = shot.camera.height = 8;
    shot.defaults.spp = 2;
    return describe_shot(shot);
  }

  std::vector<uint8_t> texels = {51, 255};
  double width = 4;
  float ior = 1.5f;
  int32_t last_corner = 3;
};

std::shared_ptr<const LoadedScene> loaded(const Poster& poster) {
  return load({.path = "poster", .reader = poster});
}

}  // namespace

TEST_CASE("A scene from memory renders, and takes a camera's overrides", "[pipeline]") {
  RenderOptions options;
  options.scene = loaded({});
  options.reconstruct = "none";
  const Frame frame = render(options, {}).frame;
  CHECK(frame.spp() == 2);
  CHECK(frame.color.at(0, 1, 4) == Approx(0.2));
  CHECK(frame.color.at(0, 6, 4) == Approx(1));

  options.overrides = {"camera.resolution=[4,2]", "camera.transform.up=[0,-1,0]"};
  const Frame turned = render(options, {}).frame;
  CHECK(turned.color.width() == 4);
  CHECK(turned.color.at(0, 0, 1) == Approx(1));
}

TEST_CASE("The hash of a scene from memory follows its contents", "[pipeline]") {
  const auto hash = [](const Poster& poster) { return loaded(poster)->shot().hash; };
  CHECK(hash({}) == hash({}));
  CHECK(hash({}) != hash({.texels = {52, 255}}));
  CHECK(hash({}) != hash({.width = 5}));
  CHECK(hash({}) != hash({.ior = 1.4f}));
}

TEST_CASE("Bad meshes and images from memory are reported together, at their place", "[pipeline]") {
  CHECK_THROWS_WITH(loaded({.texels = {1}, .last_corner = 4}),
                    "2 problems\n"
                    "  poster:7: the image does not hold 2x1 pixels of 1 to 4 channels\n"
                    "  poster:7: triangle 1 uses vertex 4, of 4");
}

TEST_CASE("A program's wrong index is an error and no crash", "[pipeline]") {
  const SceneReader without_material = [](Reading& reading) {
    reading.builder.add_sphere({}, {}, 1, {.object = reading.builder.add_object("ball")});
    return describe_shot({});
  };
  CHECK_THROWS_WITH(load({.path = "ball", .reader = without_material}),
                    "the scene names material 0, but has 0");
  CHECK_THROWS_AS(load({.path = "a.obj", .text = "v 0 0 0"}), UsageError);
}

}  // namespace delray::test
