// What exporters mean by their MTL statements, maps and vertex colours.

#include <algorithm>
#include <cmath>

#include "support/scene_folder.h"
#include "transport/tracer.h"

namespace delray::test {
namespace {

using enum MaterialKind;

const std::string kSquare =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

// The material of a square, and its parts.
class Look {
 public:
  Look(SceneFolder& folder, const std::string& statements) {
    folder.write("m.mtl", "newmtl m\n" + statements + '\n');
    folder.write("mesh.obj", "mtllib m.mtl\nusemtl m\n" + kSquare);
    scene_ = std::make_shared<TestScene>(folder.load_primitives(
        R"({"type": "mesh", "file": "mesh.obj"}, {"type": "infinite_sphere", "emission": 1})"));
    material = material_of(*scene_, 0);
  }

  Look first() const { return part(material.first); }
  Look second() const { return part(material.second); }
  const Texture& texture(int Material::* which) const {
    return scene_->textures.at(material.*which);
  }
  MaterialKind kind() const { return material.kind; }
  Vec3f albedo() const { return average(texture(&Material::albedo)); }
  float roughness() const { return average(texture(&Material::roughness)).x; }
  float ratio() const { return average(texture(&Material::ratio)).x; }
  float opacity() const { return kind() == mixed && second().kind() == forward ? ratio() : 1; }

  Material material;

 private:
  Look part(int index) const {
    Look look = *this;
    look.material = scene_->materials.at(index);
    return look;
  }

  std::shared_ptr<const TestScene> scene_;
};

// A patch of "mesh.obj" round (x, 0), seen head on under a white sky.
Frame patch(SceneFolder& folder, double x = 0, const std::string& keys = "") {
  const TestView view(folder.load(fmt::format(
      R"({{"camera": {{"resolution": 4, "fov": 1,
                      "transform": {{"position": [{0}, 0, 3], "look_at": [{0}, 0, 0]}}}},
           "primitives": [{{"type": "infinite_sphere", "emission": 1}},
                          {{"type": "mesh", "file": "mesh.obj"{1}}}]}})",
      x, keys)));
  Tracer tracer(view, {});
  tracer.trace({0, 256});
  return tracer.frame();
}

Vec3f mean_of(const Image& patch) {
  Vec3f sum{};
  for (int i = 0; i < 16 * 3; ++i) sum[i / 16] += patch.at(i / 16, i % 4, i / 4 % 4);
  return sum / 16.0f;
}

Vec3f seen(SceneFolder& folder, double x = 0, const std::string& keys = "") {
  const Frame frame = patch(folder, x, keys);
  return mean_of(frame.primal) + mean_of(frame.emission);
}

// As Blender 2.8 and later write a Principled BSDF.
std::string blender(double ns, double ka, double ks, double d, int illum) {
  return fmt::format(
      "Ns {0:f}\nKa {1:f} {1:f} {1:f}\nKd 0.9 0.6 0.1\nKs {2:f} {2:f} {2:f}\nKe 0 0 0\nNi 1.45\n"
      "d {3:f}\nillum {4}\n",
      ns, ka, ks, d, illum);
}
constexpr Vec3f kGold{0.9f, 0.6f, 0.1f};

auto about(double value) { return Approx(value).margin(0.005); }

TEST_CASE("Blender's illum 3 is a metal of colour Kd, as metallic as Ka", "[formats]") {
  SceneFolder folder;
  const Look gold(folder, blender(250, 1, 0.5, 1, 3));
  CHECK(gold.kind() == rough_conductor);
  CHECK(near(gold.albedo(), kGold));
  CHECK(Look(folder, blender(1000, 1, 0.5, 1, 3)).roughness() == 0);
  CHECK(near(seen(folder), kGold, 0.01f));

  const Look part(folder, blender(250, 0.3, 0.5, 1, 3));
  CHECK(part.ratio() == about(0.3));
  CHECK(part.first().kind() == rough_conductor);
  CHECK(part.second().kind() == rough_plastic);
}

TEST_CASE("Blender's illum 9 and 6 are alpha and not glass", "[formats]") {
  SceneFolder folder;
  const Look plastic(folder, blender(250, 1, 0.5, 0.9, 9));
  CHECK(plastic.opacity() == about(0.9));
  CHECK(plastic.first().kind() == rough_plastic);
  CHECK(near(plastic.first().albedo(), kGold));
  const Look metal(folder, blender(1000, 1, 0.5, 0.25, 6));
  CHECK(metal.first().kind() == rough_conductor);
  CHECK(near(seen(folder), kGold * 0.25f + 0.75f, 0.02f));
}

TEST_CASE("Blender's Ns and Ks are its roughness and specular level", "[formats]") {
  SceneFolder folder;
  const std::pair<double, double> roughnesses[] = {{250, 0.5}, {359.999993, 0.4}, {10, 0.9}, {0, 1},
                                                   {225, 0.5}, {323.999994, 0.4}, {900, 0}};
  for (const auto& [ns, roughness] : roughnesses) {
    INFO(ns);
    CHECK(Look(folder, blender(ns, 1, 0.5, 1, 2)).roughness() == about(roughness * roughness));
  }
  for (const double level : {0.1, 0.5, 1.0}) {
    const Look look(folder, blender(250, 1, level, 1, 2));
    REQUIRE(look.kind() == rough_plastic);
    const double ior = look.material.ior;
    CHECK(std::pow((ior - 1) / (ior + 1), 2) == Approx(0.08 * level));
  }
  CHECK(Look(folder, blender(250, 1, 0, 1, 1)).kind() == lambert);
  // For faces without a material.
  CHECK(
      Look(folder, "Ns 500\nKa 0.8 0.8 0.8\nKd 0.8 0.8 0.8\nKs 0.8 0.8 0.8\nd 1\nillum 2").kind() ==
      lambert);
}

TEST_CASE("Blender's maps stand in for the values that it leaves out", "[formats]") {
  SceneFolder folder;
  folder.write_picture("grey.png", 1, 1, {0.6f});
  folder.write_picture("steep.png", 1, 3, {0.9f, 0.5f, 0.7f});
  const std::string rest = "Ka 1 1 1\nKd 0.9 0.6 0.1\nKe 0 0 0\nNi 1.5\nillum 2\n";
  const std::string plain = rest + "Ks 0.5 0.5 0.5\nd 1\n";
  CHECK(Look(folder, plain + "map_Ns grey.png").roughness() == about(0.36));
  CHECK(folder.notes.empty());
  CHECK(Look(folder, plain + "map_Ns gone.png").roughness() == about(0.25));
  for (const char* metallic : {"map_refl grey.png", "refl grey.png"}) {
    const Look look(folder, plain + metallic);
    CHECK(look.ratio() == about(0.6));
    CHECK(look.first().kind() == rough_conductor);
  }
  const Look specular(folder, rest + "d 1\nmap_Ks grey.png");
  CHECK(specular.first().kind() == rough_plastic);
  CHECK(specular.second().kind() == lambert);
  CHECK(Look(folder, blender(250, 1, 0.5, 0.5, 9) + "map_d grey.png").opacity() == about(0.6));
  CHECK(Look(folder, plain + "map_Bump -bm 1.0 steep.png").texture(&Material::bump).relief ==
        Relief::normals);
}

TEST_CASE("Blender's PBR extension has glass in Tf", "[formats]") {
  SceneFolder folder;
  const std::string start =
      "Kd 0.25 1 1\nKs 0.5 0.5 0.5\nKe 0 0 0\nNi 1.33\nPs 0\nPc 0\nPcr 0.03\naniso 0\nanisor 0\n";
  const Look glass(folder, start + "d 1\nillum 2\nPr 0\nPm 0\nTf 1 1 1");
  CHECK(folder.notes.empty());
  CHECK(glass.kind() == dielectric);
  CHECK(glass.material.ior == about(1.33));
  CHECK(near(glass.albedo(), {0.5f, 1, 1}));
  const Look frosted(folder, start + "d 1\nillum 2\nPr 0.2\nPm 0\nTf 0.4 0.4 0.4");
  CHECK(frosted.ratio() == about(0.4));
  CHECK(frosted.first().kind() == rough_dielectric);
  CHECK(Look(folder, start + "d 0.5\nillum 9\nPr 0.5\nPm 0").first().kind() == rough_plastic);
  CHECK(Look(folder, start + "d 1\nillum 3\nPr 0.5\nPm 0.7").ratio() == about(0.7));
}

TEST_CASE("Blender 2.7 has hardness in Ns and its mirror in Ka", "[formats]") {
  SceneFolder folder;
  const std::string start = "Ns 96.078431\nKd 0.64 0.1 0.1\nKs 1 1 1\nKe 0 0 0\n";
  const Look plain(folder, start + "Ka 1 1 1\nNi 1\nd 1\nillum 2");
  CHECK(plain.kind() == rough_plastic);
  CHECK(plain.roughness() == about(std::sqrt(2.0 / 52)));
  const Look shiny(folder, start + "Ka 0.4 0.2 0\nNi 1\nd 1\nillum 3");
  CHECK(shiny.ratio() == about(0.4));
  CHECK(shiny.first().kind() == mirror);
  CHECK(near(shiny.first().albedo(), {1, 0.5f, 0}));
  const Look glassy(folder, start + "Ka 1 1 1\nNi 1.3\nd 0.2\nillum 9");
  CHECK(glassy.ratio() == about(0.2));
  CHECK(glassy.second().kind() == dielectric);
  CHECK(Look(folder, start + "Ka 0 0 0\nNi 1\nd 0\nillum 2").opacity() == 1);
  CHECK_THAT(folder.notes, ContainsSubstring("taken for opaque"));
}

TEST_CASE("MeshLab's and SketchUp's fixed highlights are no part of the look", "[formats]") {
  SceneFolder folder;
  folder.write_picture("scan.png", 1, 3, {0.8f, 0.4f, 0.2f});
  const Vec3f scan{std::pow(0.8f, 2.2f), std::pow(0.4f, 2.2f), std::pow(0.2f, 2.2f)};
  const std::string meshlab = "Ka 0.2 0.2 0.2\nKd 0.75 0.75 0.75\nKs 1 1 1\nillum 2\nNs 0\n";
  const std::string sketchup = "Ka 0 0 0\nKd 0.8 0.4 0.2\nKs 0.33 0.33 0.33\n";
  for (const std::string& start : {meshlab + "Tr 1\n", meshlab + "Tr 0\n", sketchup}) {
    CHECK(Look(folder, start + "map_Kd scan.png").kind() == lambert);
    CHECK(near(seen(folder), scan, 0.01f));
  }
  CHECK(Look(folder, sketchup + "d 0.3").opacity() == about(0.3));
  // Which way Tr runs shows in the library's opaque materials.
  const std::string pair = meshlab + "Tr 0.25\nnewmtl opaque\n" + meshlab;
  CHECK(Look(folder, pair + "Tr 1").opacity() == about(0.25));
  CHECK(Look(folder, pair + "Tr 0").opacity() == about(0.75));
}

TEST_CASE("Maya's illum 4 is opaque unless Tf says otherwise", "[formats]") {
  SceneFolder folder;
  folder.write_picture("white.png", 1, 1, {1});
  const auto maya = [&](const std::string& rest) {
    return Look(folder, "illum 4\nKd 0.00 0.00 0.00\nKa 0.00 0.00 0.00\n" + rest);
  };
  CHECK(maya("Tf 1.00 1.00 1.00\nmap_Kd white.png\nNi 1.00").albedo().x == 1);
  CHECK(maya("Tf 1.00 1.00 1.00\nNi 1.50\nKs 0.50 0.50 0.50").kind() == rough_plastic);
  CHECK(maya("Tf 0.40 0.40 0.40\nNi 1.00").opacity() == about(0.4));
  const Look tinted = maya("Tf 0.75 0.00 0.00\nNi 1.50");
  CHECK(tinted.ratio() == about(0.25));
  CHECK(near(tinted.second().albedo(), {0.5f, 1, 1}));
  CHECK(maya("Tf 0.00 0.00 0.00\nNi 1.80").kind() == dielectric);
  CHECK(maya("Tf 0.00 0.00 0.00\nNi 0.00").opacity() == 1);
  const Texture bump = maya("Tf 1 1 1\nbump white.png -bm 0.2\nNi 1").texture(&Material::bump);
  CHECK(bump.relief == Relief::heights);
  CHECK(bump.color.x == 0.2f);
}

TEST_CASE("3ds Max's Ni and Tf make no glass", "[formats]") {
  SceneFolder folder;
  folder.write_picture("grey.png", 1, 3, {0.6f, 0.6f, 0.6f});
  const std::string start =
      "\tNs 10.0000\n\tNi 1.5000\n\tillum 2\n\tKa 1 1 1\n\tKd 0.9 0.6 0.1\n\tKs 0 0 0\n\tKe 0 0 "
      "0\n";
  const Look pane(folder, start + "\td 0.3\n\tTr 0.7\n\tTf 0.3 0.3 0.3\n");
  CHECK(pane.opacity() == about(0.3));
  CHECK(near(pane.first().albedo(), kGold));
  const Look mapped(folder, start +
                                "d 0.5\nTr 0.5\nTf 0.5 0.5 0.5\nmap_Ka grey.png\nmap_Kd grey.png\n"
                                "map_d grey.png\nmap_bump -bm 0.3 grey.png\nbump -bm 0.3 grey.png");
  CHECK(folder.notes.empty());
  CHECK(mapped.opacity() == about(0.6));
  CHECK(mapped.texture(&Material::bump).color.x == 0.3f);
}

TEST_CASE("Mirrors and glass that follow the specification are not taken for an exporter's",
          "[formats]") {
  SceneFolder folder;
  const std::string full = "Ns 1000\nKe 0 0 0\nNi 1.5\nd 1\nKs 0.95 0.95 0.95\n";
  for (const std::string ambient : {"Ka 0\n", "Ka 0.01\n", "Ka 1\n"}) {
    INFO(ambient);
    CHECK(Look(folder, full + ambient + "Kd 0\nillum 3").kind() == mirror);
    for (const char* glass : {"illum 4", "illum 6", "illum 7", "Tf 0.9 0.9 0.9\nillum 9"}) {
      CHECK(Look(folder, full + ambient + "Kd 0.5\n" + glass).kind() == dielectric);
    }
  }
  CHECK(Look(folder, "Ka 0\nKd 0\nTf 1 1 1\nNi 1.5\nillum 4").kind() == dielectric);
}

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

TEST_CASE("A model keeps the hash of its stored frames unless its picture has changed", "[formats]") {
  SceneFolder folder;
  folder.write_pfm("a.pfm", 1, {0.5f});
  const std::string bent = "v 0 0 0\nv 1 0 0\nv 1 1 1\nv 0 1 0\nf 1 2 3 4\n";
  const auto hash = [&](const std::string& statements, const std::string& obj) {
    folder.write("m.mtl", "newmtl m\n" + statements + '\n');
    return folder.load_obj("mtllib m.mtl\nusemtl m\n" + obj).hash;
  };
  CHECK(hash("Kd 0.5\nKs 0.9\nNs 40", bent) == "4bb7dcedcd3c3fb080b93a3f627cc7ae");
  CHECK(hash("map_Kd a.pfm\nmap_d -imfchan l a.pfm", bent) == "b2a9c0b19ce162c41fdb21badf94614f");
  CHECK(hash("Kd 0.5", bent + "f 1 4 3 2\n") == "c6bf5ce46bdaf05cd9deca7aad820c0e");
  // A twin that was cut along the other diagonal, a bump and a vertex colour.
  CHECK(hash("Kd 0.5", bent + "f 4 3 2 1\n") != "22c728fea194796f5339795745bbf260");
  CHECK(hash("bump a.pfm", bent) != "a45afa8995ed2ab4648d977d58635ab0");
  CHECK(hash("Kd 0.5", "v 0 0 0 1 0 0\n" + bent) != "784096f25849c50a160077bfc154b545");
}

}  // namespace
}  // namespace delray::test
