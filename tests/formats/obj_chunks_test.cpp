// An OBJ file is read in chunks, which must not show.

#include <algorithm>
#include <tuple>

#include "core/threads.h"
#include "formats/wavefront/obj_lists.h"
#include "support/scene_folder.h"

namespace delray::test {
namespace {

const std::string kCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

Mesh read(const std::string& text, size_t chunk_bytes) {
  return mesh_of(read_obj_lists(text, "m.obj", chunk_bytes), "m.obj");
}

// All of the mesh, or else the error.
std::string outcome(const std::string& text, size_t chunk_bytes) {
  try {
    const Mesh mesh = read(text, chunk_bytes);
    std::string all = fmt::format("{} {}\n", mesh.has_normals, mesh.is_revised);
    for (const auto& [p, n, uv] : mesh.vertices) {
      all += fmt::format("{} {} {}, {} {} {}, {} {}\n", p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y);
    }
    for (const Vec3f& c : mesh.colors) all += fmt::format("{} {} {}\n", c.x, c.y, c.z);
    for (const auto& [corners, surface] : mesh.triangles) {
      all += fmt::format("{} {} {}, {}\n", corners[0], corners[1], corners[2], surface);
    }
    for (const auto* list : {&mesh.material_names, &mesh.material_libraries, &mesh.notes}) {
      for (const std::string& item : *list) all += item + '\n';
    }
    return all;
  } catch (const Error& error) {
    return error.what();
  }
}

// Cuts it at every place that it can be cut, with each kind of line break.
void check_every_cut(const std::string& text) {
  const std::string whole = outcome(text, text.size());
  for (const char* line_break : {"\n", "\r\n", "\r"}) {
    std::string written;
    for (const char c : text) written += c == '\n' ? line_break : std::string(1, c);
    for (const int threads : {1, 3}) {
      size_t first_wrong = 0;
      with_threads(threads, [&] {
        for (size_t bytes = written.size(); bytes > 0; --bytes) {
          if (outcome(written, bytes) != whole) first_wrong = bytes;
        }
      });
      CHECK(first_wrong == 0);
    }
  }
}

TEST_CASE("Materials and groups and relative indices carry across chunks", "[formats]") {
  const std::string text =
      "\xEF\xBB\xBFmtllib a.mtl\nf 1 2 3\n" + kCorners +
      "usemtl unused\nusemtl red\ns 1\nvt 0.5 1\nvn 0 0 2\nv 1 1 1\nvt 1 0\n\n\n"
      "f -4/-2 -3/-1 -2/1\n# a comment \\\nf 2 \\ \n 4 \\\n\\\n 3\nl 1 2\nmtllib b.mtl\ns off\n"
      "usemtl blue\nf 1//-1 2//1 4//1 3//1\nl 2 3\nf 1 2\nusemtl red\ns 1\nf 2 1 3 4 # twin";
  check_every_cut(text);
  const Mesh mesh = read(text, 1);
  CHECK(mesh.material_names == std::vector<std::string>{"", "red", "blue"});
  CHECK(mesh.material_libraries == std::vector<std::string>{"a.mtl", "b.mtl"});
  REQUIRE(mesh.triangles.size() == 7);
  CHECK(mesh.triangles[2].surface == 1);
  CHECK(mesh.triangles[6].surface == 1);
  const Mesh::Vertex& relative = mesh.vertices[mesh.triangles[1].vertices[1]];
  CHECK(std::tuple(relative.position.x, relative.position.y, relative.uv.x) == std::tuple(1, 0, 1));
  CHECK(mesh.is_revised);
  REQUIRE(mesh.notes.size() == 2);
  CHECK_THAT(mesh.notes[0], ContainsSubstring("m.obj:21: its lines and points"));
  CHECK_THAT(mesh.notes[1], ContainsSubstring("m.obj:27: faces with fewer than three"));
}

TEST_CASE("The range of vertex colours is that of the whole file", "[formats]") {
  const std::string text = "v 0 0 0 1 1 1\n\nv 1 0 0\n\nv 0 1 0 255 0 0\n\nv 1 1 0\nf 1 2 4 3\n";
  check_every_cut(text);
  const Mesh mesh = read(text, 1);
  REQUIRE(mesh.colors.size() == 4);
  CHECK(mesh.colors[0].x < 0.001f);
  CHECK(near(mesh.colors[1], Vec3f::all(0.8f)));
  CHECK(near(mesh.colors[3], {1, 0, 0}));
  check_every_cut(text + "v 0 0 0 0 -1 0\n");
}

TEST_CASE("The error is the file's first whichever chunk has it", "[formats]") {
  const std::pair<const char*, const char*> cases[] = {
      {"f 1 2 9\n\nv 1 2\n\nf 0 1 2\n", "m.obj:6: a vertex needs three"},
      {"f 1 2 5\n\nf 1 2 9\n\nf 9 1 2\n", "m.obj:6: a face uses vertex 9"},
      {"f 1 2 3\n\nf 1 2 -4\n\nv 0 0 1\n", "m.obj:6: index -4 reaches back"},
      {"\n\nf 1 2 x\nv\u00A01 2 3\n\nf -9 1 2\n", "m.obj:6: a face's corners"},
      {"\n\nv\u00A01 2 3\nv 0 0 1\n\nf -9 1 2\n", "m.obj:6: the first word"},
      {"\n\n\xEF\xBB\xBFv 0 0 1\n", "m.obj:6: the first word"},
      {"\n\nf 1/1/1/1/1/1/1 2 3\n", "m.obj:6: vertices are numbered from 1"},
  };
  for (const auto& [lines, message] : cases) {
    check_every_cut(kCorners + lines);
    CHECK_THAT(outcome(kCorners + lines, 1), ContainsSubstring(message));
  }
}

TEST_CASE("A coordinate is refused unless all of it is a finite number", "[formats]") {
  for (const char* word : {"1e", "1e+", "1.2.3", "1-2", "1f", "-", ".", "0x1", "1e999", "inf"}) {
    CHECK_THAT(outcome(fmt::format("v 0 0 {}", word), 1), ContainsSubstring("three finite"));
  }
  CHECK(read("v 0 0 0\nf 1/1 1/1 1/1\nvt 1 2e", 1).vertices.at(0).uv.y == 0);
  const std::pair<const char*, double> numbers[] = {
      {"5.", 5}, {"-.5", -0.5}, {"+25e-001", 2.5}, {"1.E2", 100}, {"0e999", 0}};
  for (const auto& [word, value] : numbers) {
    const Mesh mesh = read(fmt::format("v {} 0 0\nf 1 1 1", word), 1);
    CHECK(mesh.vertices.at(0).position.x == Approx(value));
  }
}

TEST_CASE("A file of many megabytes is read whole", "[formats]") {
  SceneFolder folder;
  std::string text = kCorners;
  const std::string comment = std::string(1 << 20, '#') + '\n';
  constexpr int kFaces = 20;
  for (int i = 1; i <= kFaces; ++i) text += comment + fmt::format("v 0 {} 0\nf 1 2 -1\n", i);
  CHECK(total_area(folder.load_obj(text)) == Approx(kFaces * (kFaces + 1) / 4.0));
}

}  // namespace
}  // namespace delray::test
