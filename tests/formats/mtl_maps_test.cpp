// An MTL file's maps, and an OBJ's vertex colours.

#include <algorithm>
#include <cmath>

#include "formats/mtl_look.h"

namespace delray::test::mtl {
namespace {

using enum MaterialKind;

TEST_CASE("Alpha in a colour map cuts the surface out", "[formats]") {
  SceneFolder folder;
  folder.write_picture("leaf.png", 4, 4, {0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0});
  CHECK(Look(folder, "map_Kd leaf.png").opacity() == about(0.5));
  CHECK(near(seen(folder, -0.5), {0, 1, 0}, 0.01f));
  CHECK(near(seen(folder, 0.5), {1, 1, 1}, 0.01f));
  CHECK(Look(folder, "map_Kd leaf.png\nd 0.5").opacity() == about(0.25));
  CHECK(Look(folder, "map_Kd leaf.png\nNi 1.5\nillum 4").opacity() == about(0.5));

  folder.write_picture("deep.png", 1, 2, {1, 0.2f}, 16);
  CHECK(Look(folder, "map_Kd deep.png").opacity() == about(0.2));
  for (const float unused : {0.0f, 0.996f, 1.0f}) {
    folder.write_picture("solid.png", 1, 4, {1, 0, 0, unused});
    CHECK(Look(folder, "map_Kd solid.png").kind() == lambert);
  }
}

TEST_CASE("Any picture serves as map_d", "[formats]") {
  SceneFolder folder;
  const std::pair<std::vector<float>, double> masks[] = {
      {{0.2f}, 0.2},          {{0.2f, 0.2f, 0.2f}, 0.2},    {{0, 1, 0}, 0.715},
      {{1, 1, 1, 0.4f}, 0.4}, {{0.2f, 0.2f, 0.2f, 1}, 0.2}, {{0.2f, 0.2f, 0.2f, 0}, 0.2}};
  for (const auto& [texel, opacity] : masks) {
    folder.write_picture("mask.png", 1, int(texel.size()), texel);
    CHECK(Look(folder, "map_d mask.png").opacity() == about(opacity));
  }
  // The colour map, named again, stands for its alpha.
  for (const int channels : {3, 4}) {
    folder.write_picture("wood.png", 1, channels, {0.6f, 0.4f, 0.2f, 1});
    CHECK(Look(folder, "map_Kd wood.png\nmap_d wood.png").opacity() == 1);
  }
}

TEST_CASE("A map's options pick its channel and range", "[formats]") {
  SceneFolder folder;
  folder.write_picture("2 packed.png", 1, 4, {0.2f, 0.4f, 0.6f, 0.8f});
  const std::pair<std::string, double> options[] = {{"-imfchan r", 0.2},
                                                    {"-imfchan g", 0.4},
                                                    {"-imfchan B", 0.6},
                                                    {"-imfchan m", 0.8},
                                                    {"-imfchan l", 0.372},
                                                    {"-imfchan b -mm 0 0.5", 0.3},
                                                    {"-blendu off -boost 1 -texres 512", 0.8}};
  for (const auto& [option, value] : options) {
    INFO(option);
    CHECK(Look(folder, "map_d " + option + " 2 packed.png").opacity() == about(value));
    CHECK(Look(folder, "map_d 2 packed.png\t" + option).opacity() == about(value));
    CHECK(folder.notes.empty());
  }
  folder.write_picture("flat.png", 1, 3, {0.4f, 0.6f, 1});
  CHECK(Look(folder, "map_Pr -imfchan g flat.png").roughness() == about(0.36));
  CHECK(Look(folder, "map_Pr -mm 0 0.5 -imfchan b flat.png").roughness() == about(0.25));
  CHECK(Look(folder, "map_Kd -colorspace linear flat.png").albedo().x == about(0.4));
  const auto relief = [&](const char* bump) {
    return Look(folder, bump).texture(&Material::bump).relief;
  };
  CHECK(relief("bump -imfchan r flat.png") == Relief::heights);
  CHECK(relief("bump -imfchan l flat.png") == Relief::normals);
  CHECK(relief("norm -imfchan r flat.png") == Relief::normals);
  folder.write_picture("tilted.png", 1, 3, {0.5f, 0.8f, 0.9f});
  CHECK(relief("bump tilted.png") == Relief::normals);
}

TEST_CASE("UDIM tiles lie side by side and survive delray init", "[formats]") {
  SceneFolder folder;
  folder.write_picture("Maps/1001 skin.1001.1001.png", 1, 3, {1, 0, 0});
  folder.write_picture("Maps/1001 skin.1002.1001.png", 1, 4, {0, 0, 1, 0.4f});
  const Look look(folder, "map_Kd -s 2 1 maps\\1001 skin.<udim>.1001.png");
  CHECK(folder.notes.empty());
  CHECK(near(seen(folder, -0.5), {1, 0, 0}, 0.01f));
  CHECK(near(seen(folder, 0.5), {0.6f, 0.6f, 1}, 0.02f));

  std::filesystem::create_directory(folder / "out");
  REQUIRE(folder.delray({"init", "mesh.obj", "-o", "out/m.json"}).status == 0);
  const TestScene scene = folder.load_file(folder / "out/m.json");
  CHECK(scene.textures.at(material_of(scene, 0).ratio).tiles.size() == 2);
}

TEST_CASE("Tiles may be named by row and column, or by the first alone", "[formats]") {
  SceneFolder folder;
  for (const char* red : {"a_u1_v1.png", "b.1001.png"}) folder.write_picture(red, 1, 3, {1, 0, 0});
  for (const char* blue : {"a_U2_V1.png", "b.1002.png"}) {
    folder.write_picture(blue, 1, 3, {0, 0, 1});
  }
  const auto right_edge = [&](const std::string& map, int tiles) {
    folder.write("m.mtl", "newmtl m\nmap_Kd " + map);
    folder.write("mesh.obj", fmt::format("mtllib m.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\n"
                                         "v -1 1 0\nvt 0 0\nvt {0} 0\nvt {0} 1\nvt 0 1\n"
                                         "f 1/1 2/2 3/3 4/4\n",
                                         tiles));
    return seen(folder, 0.8);
  };
  CHECK(near(right_edge("a_<UVTILE>.png", 2), {0, 0, 1}, 0.01f));
  CHECK(near(right_edge("b.1001.png", 2), {0, 0, 1}, 0.01f));
  // It repeats where the faces reach past the files.
  CHECK(near(right_edge("b.1001.png", 4), {1, 0, 0}, 0.01f));
}

TEST_CASE("An MTL bump tilts as its heights do, at any size of uv", "[formats]") {
  SceneFolder folder;
  std::vector<float> rising(8);
  for (int i = 0; i < 8; ++i) rising[i] = float(i) / 8;
  folder.write_pfm("u.pfm", 8, rising);
  std::ranges::reverse(rising);
  folder.write_pfm("v.pfm", 1, rising);
  folder.write_picture("normals.png", 1, 3, {0.5f, 0.8f, 0.9f}, 16);
  const auto normal = [&](const std::string& bump, double size) {
    folder.write("m.mtl", "newmtl m\n" + bump);
    folder.write("mesh.obj",
                 fmt::format("mtllib m.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                             "vt {0} {0}\nvt {1} {0}\nvt {1} {1}\nvt {0} {1}\nf 1/1 2/2 3/3 4/4\n",
                             0.5 - size / 2, 0.5 + size / 2));
    return mean_of(patch(folder).normal);
  };
  for (const double size : {1.0, 1e-4}) {
    INFO(size);
    CHECK(near(normal("bump -bm 3 u.pfm", size), {-0.6f, 0, 0.8f}, 0.01f));
    CHECK(near(normal("bump -bm 3 v.pfm", size), {0, -0.6f, 0.8f}, 0.01f));
    CHECK(near(normal("norm normals.png", size), {0, 0.6f, 0.8f}, 0.01f));
    CHECK(near(normal("map_Bump normals.png", size), {0, 0.6f, 0.8f}, 0.01f));
  }
}

TEST_CASE("Every valid MTL statement is translated or gets a note", "[formats]") {
  SceneFolder folder;
  folder.write_picture("a.png", 1, 1, {1});
  for (const char* name : {"a.bmp", "a.tif", "a.dds", "a.psd", "a.mpc", "a.cxc"}) {
    folder.write(name, "of a format that is not read");
    CHECK(Look(folder, std::string("Kd 0.3\nmap_Kd ") + name).albedo().x == 0.3f);
    CHECK_THAT(folder.notes, ContainsSubstring(fmt::format("m.mtl:3: the texture \"{}\"", name)));
  }
  const std::pair<const char*, const char*> left_out[] = {
      {"d -halo 0.6", "m.mtl:2: the halo"},
      {"Kd spectral tin.rfl", "spectral"},
      {"Ks spectral tin.rfl 0.5", "spectral"},
      {"Ka spectral tin.rfl", "spectral"},
      {"Tf spectral tin.rfl 1", "spectral"},
      {"sharpness 60", "sharpness"},
      {"map_aat on", "map_aat"},
      {"decal -imfchan m a.png", "decal"},
      {"disp -mm 1 0.5 a.png", "disp"},
      {"refl -type sphere a.png", "reflection map"},
      {"map_Ns a.png", "map_Ns"},
      {"map_Ka a.png", "map_Ka"},
      {"map_Kd -t 0.1 0.1 0.1 a.png", "turbulence"},
      {"map_Kd -mm 0.2 0.5 a.png", "base of -mm"},
      {"map_d -mm 1 -1 a.png", "negative gain"},
      {"map_d -imfchan z a.png", "-imfchan"},
      {"illum 10", "shadow matte"}};
  for (const auto& [statement, note] : left_out) {
    const Look look(folder, statement);
    CHECK_THAT(folder.notes, ContainsSubstring(note));
  }
  CHECK(Look(folder, "d -halo 0.6").opacity() == about(0.6));
  CHECK(Look(folder, "Tr 0.25 0.25").opacity() == about(0.75));
  CHECK(near(Look(folder, "Kd xyz 0.4124 0.2126 0.0193").albedo(), {1, 0, 0}, 1e-3f));
  CHECK(near(Look(folder, "Ka xyz 1\nTf xyz 1 1 1\nKd xyz 0.5").albedo(), Vec3f::all(0.5f)));
  for (int illum = 0; illum <= 10; ++illum) {
    CHECK(near(Look(folder, fmt::format("Kd 0.5\nNi 1\nillum {}", illum)).albedo(),
               Vec3f::all(0.5f)));
  }
  for (const char* ambiguous : {"d -halo 0,6", "Kd xyz 0,5", "Ns 1 000"}) {
    CHECK_THROWS_WITH(Look(folder, ambiguous), ContainsSubstring("with decimal points"));
  }
  folder.write("cut.png", "\x89PNG\r\n\x1A\n");
  CHECK_THROWS_WITH(Look(folder, "map_Kd cut.png"), ContainsSubstring("cut.png"));
}

std::string painted_square(const std::string& color) {
  return fmt::format("v -1 -1 0 {0}\nv 1 -1 0 {0}\nv 1 1 0 {0}\nv -1 1 0 {0}\nf -4 -3 -2 -1\n",
                     color);
}

TEST_CASE("Vertex colours are sRGB however they are written", "[formats]") {
  SceneFolder folder;
  for (const std::string& obj :
       {painted_square("1 0.4 0"), painted_square("1 0.4 0 1"), painted_square("255 102 0"),
        painted_square("255 102 0 255"), "v 9 9 9\n" + painted_square("1 0.4 0") + "v 9 9 9\n",
        painted_square("") + "#MRGB ffff6600ffff6600ffff6600\r\n#MRGB 00ff6600\r\n"}) {
    INFO(obj);
    folder.write("mesh.obj", obj);
    CHECK(near(seen(folder), {1, 0.133f, 0}, 0.01f));
    CHECK(folder.notes.empty());
  }
  CHECK(near(seen(folder, 0, R"(, "smooth": true)"), {1, 0.133f, 0}, 0.01f));
  CHECK(near(seen(folder, 0, R"(, "bsdf": {"type": "lambert"})"), {1, 1, 1}, 0.01f));

  REQUIRE(folder.delray({"init", "mesh.obj"}).status == 0);
  for (const char* file : {"mesh.obj", "mesh.json"}) {
    const TestScene scene = folder.load_file(folder / file);
    CHECK(scene.textures.at(material_of(scene, 0).albedo).kind == TextureKind::vertex_colors);
  }
  CHECK(folder.load_obj(kSquare).colors.empty());
  for (const char* unpainted : {"1 1 1", "0.752941 0.752941 0.752941"}) {
    CHECK(folder.load_obj(painted_square(unpainted)).colors.empty());
  }
}

TEST_CASE("Vertex colours replace Kd only where there are some and no map", "[formats]") {
  SceneFolder folder;
  folder.write_picture("a.png", 1, 1, {1});
  folder.write("m.mtl", "newmtl a\nKd 0.5\nnewmtl b\nKd 0.5\nnewmtl c\nnewmtl d\nmap_Kd a.png\n");
  const TestScene scene = folder.load_obj(
      "mtllib m.mtl\nusemtl a\n" + painted_square("1 0 0") + "usemtl b\n" + painted_square("") +
      "usemtl c\n" + painted_square("1 1 1") + "usemtl d\n" + painted_square("1 0 0"));
  using Kind = TextureKind;
  const Kind kinds[] = {Kind::vertex_colors, Kind::constant, Kind::constant, Kind::bitmap};
  for (size_t i = 0; i < 4; ++i) {
    CHECK(scene.textures.at(material_of(scene, 2 * i).albedo).kind == kinds[i]);
  }
}

}  // namespace
}  // namespace delray::test::mtl
