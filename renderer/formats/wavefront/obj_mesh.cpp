// Makes a vertex of each distinct corner of an OBJ file's faces, and cuts the faces into triangles.

#include <algorithm>
#include <ranges>
#include <span>

#include "core/error.h"
#include "core/threads.h"
#include "formats/wavefront/obj_lists.h"
#include "formats/wavefront/twin_faces.h"
#include "scene/transform.h"

namespace delray {
namespace {

// Calls visit(run, first corner) for each face.
template <class Visit>
void for_each_face(const std::vector<FaceRun>& runs, Visit visit) {
  for (const FaceRun& run : runs) {
    size_t first = run.first_corner;
    for (int i = 0; i < run.face_count; ++i, first += run.corners_per_face) visit(run, first);
  }
}

// For a vector that one thread makes grow to about that size.
template <class T>
void reserve_in_huge_pages(std::vector<T>& values, size_t size) {
  values.reserve(size);
  ask_for_huge_pages(values.data(), size * sizeof(T));
  fault_in(values.data(), size * sizeof(T));
}

// Indices from 0, or kNone.
struct Corner {
  int32_t position, uv, normal;
};

// Numbers the distinct corners. Those of one position are chained, newest first.
class CornerTable {
 public:
  CornerTable(size_t positions, size_t expected) : newest_(positions) {
    reserve_in_huge_pages(entries_, expected);
  }

  int32_t number(Corner corner) {
    int32_t& newest = newest_[corner.position];
    int32_t at = newest - 1;
    for (int step = 0; at != kNone && step < kLongestSearch; at = entries_[at].older, ++step) {
      const Corner& other = entries_[at].corner;
      if (other.uv == corner.uv && other.normal == corner.normal) return at;
    }
    entries_.push_back({corner, newest - 1});
    newest = size();
    return newest - 1;
  }

  int32_t size() const { return int32_t(entries_.size()); }
  const Corner& operator[](int32_t number) const { return entries_[number].corner; }

 private:
  // At the tip of a cone a repeated vertex costs less than a long search.
  static constexpr int kLongestSearch = 64;
  struct Entry {
    Corner corner;
    int32_t older;
  };

  ZeroedList<int32_t> newest_;  // plus 1
  std::vector<Entry> entries_;
};

// How many normals smoothing groups are likely to make.
size_t expected_smoothed(const ObjLists& lists) {
  const auto is_smooth = [](const FaceRun& run) { return run.group != 0; };
  const bool has_groups = std::ranges::any_of(lists.faces | std::views::join, is_smooth);
  return has_groups && lists.normals.empty() ? lists.positions.size() : 0;
}

// Vertices are numbered, and normals summed, in the order of the file.
class Welder {
 public:
  explicit Welder(ObjLists& lists)
      : lists_(lists),
        vertices_(lists.positions.size(),
                  std::max({lists.positions.size(), lists.uvs.size(), lists.normals.size()})),
        smoothed_(lists.positions.size(), expected_smoothed(lists)) {
    reserve_in_huge_pages(area_sums_, expected_smoothed(lists));
    for (const std::vector<FaceRun>& runs : lists.faces) {
      for_each_face(runs, [&](const FaceRun& run, size_t first) { weld(run, first); });
    }
    smoothed_ = CornerTable(0, 0);  // makes room for the vertices
  }

  void make_vertices(Mesh& mesh) const {
    mesh.has_normals = has_normals_;
    mesh.vertices = vector_in_huge_pages<Mesh::Vertex>(vertices_.size());
    if (!lists_.colors.empty()) mesh.colors = vector_in_huge_pages<Vec3f>(vertices_.size());
    parallel_blocks(vertices_.size(), kMeshBlock, [&](int begin, int end) {
      for (int i = begin; i < end; ++i) {
        const Corner& corner = vertices_[i];
        mesh.vertices[i] = {lists_.positions[corner.position], normal_of(corner),
                            corner.uv == kNone ? Vec2f{} : lists_.uvs[corner.uv]};
        if (!mesh.colors.empty()) mesh.colors[i] = lists_.colors[corner.position];
      }
    });
  }

  bool met_zero_normal() const { return met_zero_normal_; }

 private:
  // A face without a full set of normals takes those of its smoothing group, or else is flat.
  void weld(const FaceRun& run, size_t first) {
    const size_t end = first + run.corners_per_face;
    const bool has_own = has_own_normals(first, end), is_smoothed = !has_own && run.group != 0;
    has_normals_ |= has_own || is_smoothed;
    const Vec3d area = is_smoothed ? area_of(first, end) : Vec3d{};
    for (size_t i = first; i < end; ++i) {
      int32_t& index = lists_.position_of_corner[i];
      const int32_t normal = has_own       ? lists_.normal_of_corner[i]
                             : is_smoothed ? add_to_smoothed(index, run.group, area)
                                           : kNone;
      index =
          vertices_.number({index, lists_.uvs.empty() ? kNone : lists_.uv_of_corner[i], normal});
    }
  }

  bool has_own_normals(size_t first, size_t end) {
    if (lists_.normals.empty()) return false;
    for (size_t i = first; i < end; ++i) {
      const int32_t index = lists_.normal_of_corner[i];
      if (index == kNone) return false;
      if (dot(lists_.normals[index], lists_.normals[index]) > 0) continue;
      met_zero_normal_ = true;
      return false;
    }
    return true;
  }

  Vec3d area_of(size_t first, size_t end) const {
    const auto at = [&](size_t i) { return lists_.positions[lists_.position_of_corner[i]]; };
    Vec3d area{};
    for (size_t i = first + 2; i < end; ++i)
      area += cross(at(i - 1) - at(first), at(i) - at(first));
    return area;
  }

  // Such normals are numbered on from the file's.
  int32_t add_to_smoothed(int32_t position, int32_t group, const Vec3d& area) {
    const size_t number = smoothed_.number({position, kNone, group});
    if (number == area_sums_.size()) area_sums_.push_back({});
    area_sums_[number] += area;
    return int32_t(lists_.normals.size() + number);
  }

  Vec3f normal_of(const Corner& corner) const {
    const size_t given = lists_.normals.size();
    if (corner.normal == kNone) return {};
    if (size_t(corner.normal) < given) return lists_.normals[corner.normal];
    return Vec3f::from(unit_or_zero(area_sums_[corner.normal - given]));
  }

  ObjLists& lists_;
  CornerTable vertices_, smoothed_;
  std::vector<Vec3d> area_sums_;
  bool has_normals_ = false, met_zero_normal_ = false;
};

// The faces of a mesh that has its vertices.
struct Polygons {
  const std::vector<std::vector<FaceRun>>& faces;
  const ZeroedList<int32_t>& vertex_of_corner;
  const std::vector<Mesh::Vertex>& vertices;

  void get_outline(size_t first, int count, std::vector<Vec3d>& outline) const {
    outline.resize(count);
    for (int i = 0; i < count; ++i) outline[i] = vertices[vertex_of_corner[first + i]].position;
  }
};

// Faces go by their first corners.
struct BentFace {
  uint64_t hash;
  uint32_t face, twin;  // an earlier one, or else itself
};

// By chunk, those that have a twin.
std::vector<std::vector<BentFace>> find_twins(const Polygons& polygons) {
  std::vector<std::vector<BentFace>> bent(polygons.faces.size());
  parallel_for(int(bent.size()), [&](int chunk) {
    std::vector<Vec3d> outline;
    for_each_face(polygons.faces[chunk], [&](const FaceRun& run, size_t first) {
      if (run.corners_per_face == 3) return;
      polygons.get_outline(first, run.corners_per_face, outline);
      if (const auto hash = hash_if_bent(outline)) {
        bent[chunk].push_back({*hash, uint32_t(first), uint32_t(first)});
      }
    });
  });
  size_t count = 0;
  for (const std::vector<BentFace>& faces : bent) count += faces.size();
  BentPolygons table(count);
  for (std::vector<BentFace>& faces : bent) {
    for (size_t i = 0; i < faces.size(); ++i) {
      constexpr size_t kAhead = 16;
      table.prefetch(faces[std::min(i + kAhead, faces.size() - 1)].hash);
      faces[i].twin = table.find_or_add(faces[i].hash, faces[i].face).value_or(faces[i].face);
    }
    std::erase_if(faces, [](const BentFace& face) { return face.twin == face.face; });
  }
  return bent;
}

// Returns whether a twin changed how a face is cut.
bool cut_faces(const Polygons& polygons, const std::vector<FaceRun>& runs,
               std::span<const BentFace> twins, Triangle* out) {
  std::vector<Vec3d> outline, twin;
  std::vector<std::array<int, 3>> parts;
  bool is_changed = false;
  for_each_face(runs, [&](const FaceRun& run, size_t first) {
    const auto add = [&](int a, int b, int c) {
      const int32_t* vertices = &polygons.vertex_of_corner[first];
      *out++ = {{vertices[a], vertices[b], vertices[c]}, run.material};
    };
    if (run.corners_per_face == 3) return add(0, 1, 2);
    polygons.get_outline(first, run.corners_per_face, outline);
    parts.clear();
    triangulate(outline, parts);
    if (!twins.empty() && twins.front().face == first) {
      polygons.get_outline(twins.front().twin, run.corners_per_face, twin);
      is_changed |= cut_like_twin(twin, outline, parts);
      twins = twins.subspan(1);
    }
    for (const auto& [a, b, c] : parts) add(a, b, c);
  });
  return is_changed;
}

void make_triangles(const Polygons& polygons, Mesh& mesh) {
  const std::vector<std::vector<BentFace>> twins = find_twins(polygons);
  std::vector<size_t> firsts;
  size_t count = 0;
  for (const std::vector<FaceRun>& runs : polygons.faces) {
    firsts.push_back(count);
    for (const FaceRun& run : runs) count += run.triangle_count();
  }
  mesh.triangles = vector_in_huge_pages<Triangle>(count);
  std::vector<uint8_t> is_changed(firsts.size());
  parallel_for(int(firsts.size()), [&](int i) {
    is_changed[i] =
        cut_faces(polygons, polygons.faces[i], twins[i], mesh.triangles.data() + firsts[i]);
  });
  mesh.is_revised = std::ranges::contains(is_changed, 1);
}

}  // namespace

Mesh mesh_of(ObjLists lists, const std::string& source) {
  Mesh mesh;
  mesh.material_names = std::move(lists.material_names);
  mesh.material_libraries = std::move(lists.material_libraries);
  mesh.notes = std::move(lists.notes);
  const auto note = [&](std::string_view text) {
    mesh.notes.push_back(fmt::format("{}: {}", source, text));
  };
  {
    // It puts each corner's vertex in place of its position.
    const Welder welder(lists);
    welder.make_vertices(mesh);
    if (welder.met_zero_normal()) note("some of its normals are zero; their faces' own are used");
  }
  std::ranges::for_each(lists.color_notes, note);
  make_triangles({lists.faces, lists.position_of_corner, mesh.vertices}, mesh);
  return mesh;
}

}  // namespace delray
