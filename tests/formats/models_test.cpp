// Meshes and their materials as they are really saved.

#include <algorithm>
#include <numbers>
#include <random>
#include <set>
#include <span>

#include "core/files.h"
#include "support/scene_folder.h"

namespace delray::test {
namespace {

const std::string kCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const std::string kSmooth = R"("smooth": true)";

Vec3f normal_at(const TestScene& scene, size_t triangle, int which) {
  return scene.vertices[scene.triangles.at(triangle).vertices[which]].normal;
}

// Checks that the triangles of a polygon, moved and turned, cover it and keep its winding.
void check_polygon(SceneFolder& folder, const std::vector<Vec2<double>>& outline, double offset,
                   int axis) {
  std::string obj, face = "f";
  double area = 0;
  for (size_t i = 0; i < outline.size(); ++i) {
    const Vec2<double> a = outline[i], b = outline[(i + 1) % outline.size()];
    area += (a.x * b.y - a.y * b.x) / 2;
    Vec3d p = Vec3d::all(offset);
    p[(axis + 1) % 3] += a.x;
    p[(axis + 2) % 3] += a.y;
    obj += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
    face += fmt::format(" {}", i + 1);
  }
  const TestScene scene = folder.load_obj(obj + face);
  CHECK(total_area(scene) == Approx(std::abs(area)).epsilon(1e-4));
  int backward = 0;
  for (const Triangle& t : scene.triangles) backward += area_vector(scene, t)[axis] * area < -1e-3;
  CHECK(backward == 0);
}

TEST_CASE("Concave faces keep their area and winding wherever they lie", "[formats]") {
  const std::vector<Vec2<double>> outlines[] = {
      {{0, 10}, {-1, 0}, {0, 1}, {1, 0}},                                        // a dart
      {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}},  // idle corners
      {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}},  // a hole
  };
  SceneFolder folder;
  for (std::vector<Vec2<double>> outline : outlines) {
    for (int turn = 0; turn < 2 * int(outline.size()); ++turn) {
      std::ranges::rotate(outline, outline.begin() + 1);
      if (turn == int(outline.size())) std::ranges::reverse(outline);
      check_polygon(folder, outline, 50.0 * (turn % 5 - 2), turn % 3);
    }
  }
  std::mt19937 random(1);
  for (const int count : {5, 6, 7, 12, 40, 256, 300, 1000}) {
    std::vector<Vec2<double>> star;
    for (int i = 0; i < count; ++i) {
      const double radius = 1 + double(random() % 900) / 100,
                   angle = 2 * std::numbers::pi * i / count;
      star.push_back({radius * std::cos(angle), radius * std::sin(angle)});
    }
    check_polygon(folder, star, -7, count % 3);
  }
}

TEST_CASE("Both sides of a bent face are cut along the same diagonals", "[formats]") {
  using Corners = std::array<std::array<float, 3>, 3>;
  // Each triangle from its least corner on, so that equal triangles compare equal.
  const auto triangles_of = [](const TestScene& scene, size_t half, bool reversed) {
    const size_t count = scene.triangles.size() / 2;
    std::multiset<Corners> triangles;
    for (const Triangle& triangle : std::span(scene.triangles).subspan(half * count, count)) {
      Corners corners{};
      for (int i = 0; i < 3; ++i) {
        const Vec3f p = corner(scene, triangle, reversed ? 2 - i : i);
        corners[i] = {p.x, p.y, p.z};
      }
      std::ranges::rotate(corners, std::ranges::min_element(corners));
      triangles.insert(corners);
    }
    return triangles;
  };
  const std::pair<std::string, int> outlines[] = {
      {"v 0 0 0\nv 1 0 0\nv 1 1 0.3\nv 0 1 0\n", 4},
      {"v 0 0 0\nv 2 0 0.1\nv 2 1 0\nv 1 1 0.2\nv 1 2 0\nv 0 2 0.1\n", 6}};  // concave
  SceneFolder folder;
  for (const auto& [vertices, count] : outlines) {
    std::string front = "f";
    for (int i = 0; i < count; ++i) front += fmt::format(" {}", i + 1);
    // The back starts at any corner, and has the front's vertices or copies of them.
    for (int start = 0; start < 2 * count; ++start) {
      std::string back = "f";
      for (int i = 0; i < count; ++i) {
        back += fmt::format(" {}", start / count * count + (start + count - i) % count + 1);
      }
      INFO(back);
      const TestScene scene =
          folder.load_obj(fmt::format("{0}{0}{1}\n{2}\n", vertices, front, back));
      REQUIRE(std::ssize(scene.triangles) == 2 * (count - 2));
      CHECK(triangles_of(scene, 0, false) == triangles_of(scene, 1, true));
    }
  }
  const TestScene copy = folder.load_obj(outlines[0].first + "f 1 2 3 4\nf 2 3 4 1\n");
  CHECK(triangles_of(copy, 0, false) == triangles_of(copy, 1, false));
  // Flat twins stay fans from their own first corners.
  const TestScene flat = folder.load_obj(kCorners + "v 1 1 0\nf 1 2 4 3\nf 3 4 2 1\n");
  CHECK(near(corner(flat, flat.triangles.at(2), 0), {0, 1, 0}));
  CHECK(near(corner(flat, flat.triangles.at(3), 0), {0, 1, 0}));
}

TEST_CASE("One triangle reads the same however it is written", "[formats]") {
  const std::string extras = "vt 0 0\nvn 0 0 1\n";
  const std::string texts[] = {
      kCorners + "f 1 2 3",
      kCorners + "f -3 -2 -1 # a comment\n",
      kCorners + extras + "f 1/1 2/1 3/1\n",
      kCorners + extras + "f 1//1 2//1 3//1\n",
      kCorners + extras + "f 1/-1/-1 2/1/1 3/0/0\n",
      kCorners + extras + "f 1// 2/ 3//\n",
      kCorners + "f 1/1/1 2/2/2 3/3/3\n",
      kCorners + "f 1 \\\n 2 3\n",
      kCorners + "f 1 2\nf 1 1 2\nf 1 2 3\nl 1 2\n",
      "f 1 2 3\n" + kCorners,
      "\xEF\xBB\xBF" + kCorners + "f 1 2 3\n",
      "v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\ng my part\r\nf 1 2 3\r\n",
      "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
      "  v\t0 -0. .0 1 0 0\nv +1.0E+00 0 0 1#w\nv 0 10e-01 0\n\tf  1\t2  3 \n",
  };
  SceneFolder folder;
  for (const std::string& text : texts) {
    INFO(text);
    const TestScene scene = folder.load_obj(text);
    REQUIRE(scene.triangles.size() == 1);
    CHECK(near(corner(scene, scene.triangles[0], 1), {1, 0, 0}));
    CHECK(near(area_vector(scene, scene.triangles[0]), {0, 0, 0.5f}));
  }
}

TEST_CASE("A damaged OBJ is refused at its line", "[formats]") {
  const std::pair<const char*, const char*> cases[] = {
      {"f 1 2 4", "a face uses vertex 4, but the file has 3"},
      {"f 1/2 2/1 3/1\nvt 0 0", "a face uses texture coordinate 2"},
      {"f 1 2 -4", "index -4 reaches back"},
      {"f 0 1 2", "vertices are numbered from 1"},
      {"f 1 2 4294967299", "an index is too large"},
      {"f 1 2 3x", "a face's corners"},
      {"v 1,5 0 0", "a vertex needs three finite numbers"},
      {"v 1 nan 0", "a vertex needs three finite numbers"},
      {"v 1 2", "a vertex needs three finite numbers"},
      {"v 1 2 3 0,5 0 0", "a number has a comma"},
      {"vt 0,5 1", "a number has a comma"},
      {"v\u00A01 2 3", "the first word has a character that is not ASCII"},
      {"surf 0 1 0 1 1 2 3", "free-form surfaces are not supported"},
  };
  SceneFolder folder;
  for (const auto& [line, message] : cases) {
    CHECK_THROWS_WITH(folder.load_obj(kCorners + line),
                      ContainsSubstring(std::string("mesh.obj:4: ") + message));
  }
  CHECK_THROWS_WITH(folder.load_obj(std::string("\xFF\xFEv\0", 4)), ContainsSubstring("UTF-16"));
  folder.load_obj(kCorners + "vt abc 1\nf 1/1 2/1 3/1");
  CHECK_THAT(folder.notes, ContainsSubstring("mesh.obj:4: what is not a number"));
}

TEST_CASE("What an OBJ holds and delray leaves out gets a note", "[formats]") {
  SceneFolder folder;
  const auto notes = [&](const std::string& line) {
    folder.write("m.obj", kCorners + line + "\nf 1 2 3\n");
    folder.load_file(folder / "m.obj");
    return folder.notes;
  };
  CHECK(notes("o a\ng b\nv 0 0 0 1").empty());
  CHECK_THAT(notes("v 0 0 0 0 -1 0"), ContainsSubstring("m.obj: the numbers after its positions"));
  CHECK_THAT(notes("v 0 0 0 1 nan 0"), ContainsSubstring("colours that are not three numbers"));
  CHECK_THAT(notes("v 0 0 0 1 0 0 0.5"), ContainsSubstring("the alpha of its vertex colours"));
  CHECK_THAT(notes("#MRGB ffff0000"), ContainsSubstring("one colour for each vertex"));
  CHECK_THAT(notes("usemt red"), ContainsSubstring("m.obj:4: this statement is unknown"));
  CHECK_THAT(notes("l 1 2"), ContainsSubstring("m.obj:4: its lines and points"));
}

TEST_CASE("Normals come from the file or its groups or the crease angle", "[formats]") {
  // Two faces of one area that meet along the y axis, at a right angle or nearly flat.
  const std::string sharp = kCorners + "v 0 0 -1\n", gentle = kCorners + "v -0.96 0 -0.28\n";
  const std::string faces = "f 1 2 3\nf 1 3 4\n";
  SceneFolder folder;
  const auto shared_normal = [&](const std::string& obj, const std::string& keys = kSmooth) {
    return normal_at(folder.load_obj(obj, keys), 0, 0);
  };
  CHECK(near(shared_normal(sharp + "s 1\n" + faces), normalize(Vec3f{-1, 0, 1})));
  CHECK(near(shared_normal(sharp + "s 1\nf 1 2 3\ns 2\nf 1 3 4\n"), {0, 0, 1}));
  CHECK(near(shared_normal(sharp + "s off\nf 1 2 3\ns 1\nf 1 3 4\n"), {}));
  CHECK(near(shared_normal(sharp + faces), {0, 0, 1}));
  CHECK(near(shared_normal(gentle + faces), normalize(Vec3f{-0.28f, 0, 1.96f})));

  const std::string tilted = kCorners + "vn 3 0 3\nvn 0 0 0\nvn nan nan nan\nf 1//1 2//1 3//1\n";
  CHECK(near(shared_normal(tilted, ""), {}));
  CHECK(near(shared_normal(tilted, kSmooth + R"(, "recompute_normals": true)"), {0, 0, 1}));
  CHECK(
      near(shared_normal(
               tilted, kSmooth + R"(, "transform": {"scale": [-2, 1, 1], "rotation": [0, 0, 90]})"),
           normalize(Vec3f{0, -1, 2})));

  const TestScene scene = folder.load_obj(tilted + "f 1//1 2//2 3//1\nf 1//3 2//3 3//3\n", kSmooth);
  CHECK(near(normal_at(scene, 1, 0), {}));
  CHECK(near(normal_at(scene, 2, 0), {}));
  CHECK(folder.notes.contains("zero"));
  CHECK(folder.notes.find("zero") == folder.notes.rfind("zero"));
}

TEST_CASE("A wo3 file gives each triangle its bsdf and is checked before it is trusted",
          "[formats]") {
  const auto bytes_of = [](const auto& value) {
    return std::string(reinterpret_cast<const char*>(&value), sizeof value);
  };
  const MeshVertex<float> corners[] = {
      {{0, 0, 0}, {}, {}}, {{1, 0, 0}, {}, {}}, {{0, 1, 0}, {}, {}}};
  const Triangle triangles[] = {{{0, 1, 2}, -1}, {{0, 1, 2}, 1}, {{0, 1, 2}, 9}};
  const std::string vertices = bytes_of(uint64_t(3)) + bytes_of(corners);
  SceneFolder folder;
  const auto load = [&](const std::string& bytes) {
    folder.write("m.wo3", bytes);
    return folder.load_primitives(
        R"({"type": "mesh", "file": "m.wo3", "bsdf": [{"type": "null"}, {"type": "mirror"}]})");
  };
  const std::string whole = vertices + bytes_of(uint64_t(3)) + bytes_of(triangles);
  const TestScene scene = load(whole);
  CHECK(material_of(scene, 0).kind == MaterialKind::null);
  CHECK(material_of(scene, 1).kind == MaterialKind::mirror);
  CHECK(material_of(scene, 2).kind == MaterialKind::mirror);

  for (size_t size = 0; size < whole.size(); size += 7)
    CHECK_THROWS_AS(load(whole.substr(0, size)), Error);
  CHECK_THROWS_WITH(load(bytes_of(uint64_t(1) << 60)), ContainsSubstring("more than it holds"));
  CHECK_THROWS_WITH(load(vertices + bytes_of(uint64_t(1)) + bytes_of(Triangle{{0, 1, -1}, 0})),
                    ContainsSubstring("triangle 0 uses vertex"));
}

TEST_CASE("MTL statements become physical materials", "[formats]") {
  using enum MaterialKind;
  const std::pair<const char*, MaterialKind> cases[] = {
      {"Kd 0.5", lambert},
      {"Kd 0.5\nKs 1\nillum 1", lambert},
      {"Kd 0.5\nTf 1 1 1\nNi 1\nillum 4", lambert},  // Maya
      {"Kd 0.5\nTr 1", lambert},
      {"Kd 0.8\nKs 0.5\nNs 250\nNi 1.45\nd 1\nillum 2", rough_plastic},  // Blender
      {"Kd 0\nKs 1 0.8 0.3\nNs 100", rough_conductor},
      {"Kd 0.5\nKs 0.9", mixed},
      {"Ks 0.9\nillum 3", mirror},
      {"Ni 1.33\nillum 7", dielectric},
      {"d 0.1\nNi 1.5\nillum 4", dielectric},
      {"Pr 0.3\nillum 7", rough_dielectric},
      {"Pr 0.3", rough_plastic},
      {"Pr 0.3\nPm 1", rough_conductor},
      {"Pc 1", smooth_coat},
      {"d 0.5", mixed},
  };
  SceneFolder folder;
  const auto load = [&](const std::string& statements) {
    folder.write("m.mtl", "newmtl m\n" + statements);
    return folder.load_obj("mtllib m.mtl\nusemtl m\n" + kCorners + "f 1 2 3\n");
  };
  for (const auto& [statements, kind] : cases) {
    INFO(statements);
    CHECK(material_of(load(statements), 0).kind == kind);
  }
  const auto value = [&](const char* statements, int Material::* texture) {
    const TestScene scene = load(statements);
    return average(scene.textures.at(material_of(scene, 0).*texture));
  };
  folder.write_picture("my map.png", 1, 4, {1, 0.2f, 0, 0.6f});
  folder.write_picture("my wall.png", 1, 3, {1, 0.2f, 0});
  folder.write_picture("normals.png", 1, 3, {0.6f, 0.4f, 1});
  CHECK(near(value("Kd 0.5 # grey", &Material::albedo), Vec3f::all(0.5f)));
  CHECK(value("Kd 0 0 0\nmap_kd -s 2 2 my wall.png -clamp on", &Material::albedo).x == 1);
  CHECK(value("Kd 0 0 0\nmap_Kd gone.png", &Material::albedo).x == 0.8f);
  CHECK(value("Pr 0.5", &Material::roughness).x == 0.25f);
  CHECK(value("map_Pr my map.png", &Material::roughness).x == Approx(0.16));
  CHECK(value("d 0.75\nTr 0.5", &Material::ratio).x == 0.75f);
  CHECK(value("map_d my map.png\nillum 9\nNi 1.45", &Material::ratio).x == Approx(0.6));
  CHECK(near(value("map_Bump -bm 2 my map.png", &Material::bump), Vec3f::all(0.8f)));
  CHECK(near(value("map_Bump normals.png", &Material::bump), {0.6f, 0.4f, 1}));
  CHECK(near(emission_of(load("Ke 1 2 3"), 0), {1, 2, 3}));
  CHECK_THROWS_WITH(load("Kd 0,5 0,5 0,5"), ContainsSubstring("m.mtl:2: Kd needs"));
}

TEST_CASE("Libraries and textures are found beside the files that name them", "[formats]") {
  SceneFolder folder;
  folder.write_picture("a:b/mtl/Maps/Wood.PNG", 1, 1, {1});
  folder.write("a:b/mtl/my model.mtl",
               "\xEF\xBB\xBFnewmtl  Material #1 \r\nmap_Kd maps\\\\wood.png\r\n"
               "newmtl Material #2\r\nmap_Kd C:\\Users\\me\\Maps\\Wood.PNG\r\nbump gone.png\r\n");
  folder.write("a:b/one.mtl", "newmtl one\nillum 7\n");
  folder.write("a:b/t wo.mtl", "newmtl two\nillum 7\n");
  std::string obj = "mtllib MTL\\my model.mtl\nmtllib one.mtl gone.mtl t\\ wo.mtl\n" + kCorners;
  for (const char* name : {"Material #1", "Material #2", "one # glass", "two", "three"}) {
    obj += fmt::format("usemtl {}\nf 1 2 3\n", name);
  }
  const TestScene scene = folder.load_file(folder.write("a:b/model.obj", obj));
  CHECK(scene.textures.at(material_of(scene, 0).albedo).kind == TextureKind::bitmap);
  CHECK(scene.textures.at(material_of(scene, 1).albedo).kind == TextureKind::bitmap);
  CHECK(material_of(scene, 2).kind == MaterialKind::dielectric);
  CHECK(material_of(scene, 3).kind == MaterialKind::dielectric);
  for (const char* miss : {"gone.png", "gone.mtl", "\"three\""})
    CHECK_THAT(folder.notes, ContainsSubstring(miss));
}

TEST_CASE("A scene can replace some or all of a mesh's materials", "[formats]") {
  SceneFolder folder;
  folder.write("m.mtl", "newmtl glass\nillum 7\nnewmtl lamp\nKe 5\n");
  const std::string obj =
      "mtllib m.mtl\n" + kCorners + "usemtl glass\nf 1 2 3\nusemtl lamp\nf 1 2 3";
  const TestScene some =
      folder.load_obj(obj, R"("materials": {"lamp": {"bsdf": {"type": "null"}, "emission": 2}})");
  CHECK(material_of(some, 0).kind == MaterialKind::dielectric);
  CHECK(material_of(some, 1).kind == MaterialKind::null);
  CHECK(emission_of(some, some.triangles[1].surface).x == 2);

  const TestScene all =
      folder.load_obj(obj, R"("bsdf": [{"type": "mirror"}, {"type": "plastic"}])");
  CHECK(material_of(all, 0).kind == MaterialKind::mirror);
  CHECK(material_of(all, 1).kind == MaterialKind::plastic);
  CHECK(emission_of(all, all.triangles[1].surface).x == 0);
  CHECK_THROWS_WITH(folder.load_obj(obj, R"("materials": {"lump": {}})"),
                    ContainsSubstring(R"(did you mean "lamp"?)"));
}

// How far the triangles reach from the middle of the picture: 1 at its edge.
float reach_of(const TestScene& scene) {
  const Camera& camera = scene.camera;
  float reach = 0;
  for (const Triangle& triangle : scene.triangles) {
    for (int i = 0; i < 3; ++i) {
      const Vec3f p = corner(scene, triangle, i);
      const float edge = dot(p, camera.forward) * camera.tan_half_fov;
      CHECK(edge > 0);
      reach = std::max({reach, std::abs(dot(p, camera.right)) / edge,
                        std::abs(dot(p, camera.up)) / edge * camera.width / camera.height});
    }
  }
  return reach;
}

TEST_CASE("A model stays in frame at any resolution", "[formats]") {
  SceneFolder folder;
  folder.write("m.mtl", "newmtl lamp\nKe 1\n");
  for (const std::string start : {"", "mtllib m.mtl\nusemtl lamp\n"}) {
    const auto model = folder.write("m.obj", start + "v 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n");
    for (const char* wide : {"camera.resolution=[1920,1080]", "camera.resolution=[400,10]",
                             "camera.resolution.1=100", "camera.resolution[0]=4000"}) {
      INFO(wide);
      CHECK(reach_of(folder.load_file(model, {wide})) == Approx(0.9).margin(0.09));
    }
    const Vec3f usual = folder.load_file(model).vertices.at(0).position;
    for (const char* tall : {"[40,30]", "50", "[10,400]"}) {
      const TestScene scene = folder.load_file(model, {std::string("camera.resolution=") + tall});
      CHECK(reach_of(scene) < 1);
      CHECK(near(scene.vertices.at(0).position, usual, 0));
    }
    const TestScene placed = folder.load_file(
        model, {"camera.transform.position=[0,0,7]", "camera.resolution=[400,10]"});
    CHECK(near(placed.vertices.at(0).position, {0, 0, -7}));
    CHECK_THROWS_WITH(folder.load_file(model, {"camera.resolution=[400,0]"}),
                      ContainsSubstring("camera.resolution[1]"));
  }
}

TEST_CASE("A model is framed and lit and delray init writes the same scene", "[formats]") {
  SceneFolder folder;
  folder.write_picture("in/wood.png", 1, 1, {1});
  folder.write("in/m.mtl", "newmtl \"ch\xEAne\"\nmap_Kd wood.png\n");
  const TestScene scene =
      folder.load_file(folder.write("in/m.obj",
                                    "mtllib m.mtl\nusemtl \"ch\xEAne\"\n"
                                    "v 900 0 0\nv 905 0 0\nv 900 2 -3\nv 0 0 0\nf 1 2 3\n"));
  CHECK(reach_of(scene) == Approx(0.9).margin(0.09));
  CHECK(scene.suns.size() == 1);

  std::filesystem::create_directory(folder / "out");
  REQUIRE(folder.delray({"init", "in/m.obj", "-o", "out/m.json"}).status == 0);
  const TestScene written = folder.load_file(folder / "out/m.json");
  CHECK(near(written.vertices.at(0).position, scene.vertices[0].position, 0));
  CHECK(written.textures.at(material_of(written, 0).albedo).kind == TextureKind::bitmap);

  folder.write("m.json", "edited");
  CHECK(folder.delray({"init", "in/m.obj"}).status == 1);
  CHECK(read_file(folder / "m.json") == "edited");
}

TEST_CASE("Names in a Windows code page survive delray init", "[formats]") {
  SceneFolder folder;
  folder.write_picture("ch\xC3\xAAne.png", 1, 1, {1});
  folder.write("m.mtl", "newmtl \xE9\nmap_Kd ch\xEAne.png\nnewmtl \xE8\nKe 2\n");
  folder.write("m.obj",
               "mtllib m.mtl\n" + kCorners + "usemtl \xE9\nf 1 2 3\nusemtl \xE8\nf 1 2 3\n");
  REQUIRE(folder.delray({"init", "m.obj"}).status == 0);
  const TestScene scene = folder.load_file(folder / "m.json");
  CHECK(folder.notes.empty());
  CHECK(scene.textures.at(material_of(scene, 0).albedo).kind == TextureKind::bitmap);
  CHECK(near(emission_of(scene, scene.triangles.at(1).surface), {2, 2, 2}));
}

TEST_CASE("A model of another format is refused as such", "[formats]") {
  SceneFolder folder;
  CHECK_THROWS_WITH(folder.load_file(folder.write("scan.ply", "ply\nformat ascii 1.0\n")),
                    ContainsSubstring("export other models as OBJ"));
  CHECK_NOTHROW(folder.load_file(folder.write("scene.txt", "\xEF\xBB\xBF\n// empty\n{}")));
}

TEST_CASE("A model is seen from the side that it faces", "[formats]") {
  SceneFolder folder;
  folder.write("m.mtl", "newmtl lamp\nKe 1\n");
  const std::string start = "mtllib m.mtl\nusemtl lamp\nv 0 0 1\n" + kCorners;
  for (const char* face : {"f 2 3 4", "f 2 4 3", "f 2 4 1", "f 2 1 4"}) {
    const TestScene scene = folder.load_file(folder.write("m.obj", start + face));
    CHECK(near(scene.camera.forward, -normalize(area_vector(scene, scene.triangles.at(0)))));
  }
}

TEST_CASE("Every public model loads or says that it has no faces", "[formats]") {
  const std::filesystem::path files = DELRAY_SOURCE_DIR "/../shared/files";
  if (!std::filesystem::exists(files)) {
    WARN("skipped, as it is absent: " << files);
    return;
  }
  SceneFolder folder;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(files)) {
    if (entry.path().extension() != ".obj") continue;
    INFO(entry.path());
    try {
      const TestScene scene = folder.load_file(entry.path());
      CHECK_FALSE(scene.triangles.empty());
    } catch (const Error& error) {
      CHECK_THAT(error.what(), ContainsSubstring("no faces to render"));
    }
  }
}

}  // namespace
}  // namespace delray::test
