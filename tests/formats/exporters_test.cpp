// What exporters mean by their MTL statements.

#include <algorithm>
#include <cmath>

#include "formats/mtl_look.h"

namespace delray::test::mtl {
namespace {

using enum MaterialKind;

// As Blender 2.8 and later write a Principled BSDF.
std::string blender(double ns, double ka, double ks, double d, int illum) {
  return fmt::format(
      "Ns {0:f}\nKa {1:f} {1:f} {1:f}\nKd 0.9 0.6 0.1\nKs {2:f} {2:f} {2:f}\nKe 0 0 0\nNi 1.45\n"
      "d {3:f}\nillum {4}\n",
      ns, ka, ks, d, illum);
}
constexpr Vec3f kGold{0.9f, 0.6f, 0.1f};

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

TEST_CASE("A model keeps the hash of its stored frames unless its picture has changed",
          "[formats]") {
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
}  // namespace delray::test::mtl
