// In double precision, which the packaged library is not.
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <istream>
#include <map>
#include <set>

#include "core/allowance.h"
#include "core/error.h"
#include "formats/common/json.h"
#include "formats/wavefront/twin_faces.h"
#include "formats/wavefront/vertex_colors.h"
#include "formats/wavefront/wavefront.h"
#include "scene/limits.h"
#include "scene/mesh.h"
#include "scene/transform.h"

namespace delray {
namespace {

// Those that say nothing of how polygons look.
constexpr std::string_view kIdleStatements[] = {
    "o",      "g",     "mg",       "mtllib",   "vp",         "vw",
    "cstype", "deg",   "parm",     "end",      "usemap",     "maplib",
    "lod",    "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

// Indices from 0, or kNone.
struct Corner {
  int32_t position, uv, normal;
};

struct Face {
  int32_t corner_count, material;
  int32_t group;  // for smoothing; 0 is none
};

// How many of each a file seems to hold. Arrays that grew as they filled would touch twice the
// memory.
struct Census {
  size_t positions = 0, uvs = 0, normals = 0, faces = 0, corners = 0;

  explicit Census(std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      positions += line.starts_with("v ");
      uvs += line.starts_with("vt ");
      normals += line.starts_with("vn ");
      if (!line.starts_with("f ")) continue;
      ++faces;
      corners += std::min<size_t>(std::ranges::count(line, ' '), 4);
    }
  }
};

// The reader's own lists, and the mesh.
double bytes_to_read(const Census& census) {
  constexpr size_t kNumbering = 16, kSmoothing = sizeof(Vec3d) + sizeof(Vec3f);
  const size_t vertices = std::max({census.positions, census.uvs, census.normals});
  return double(census.positions * sizeof(Vec3d) + census.uvs * sizeof(Vec2f) +
                vertices * (sizeof(Mesh::Vertex) + kNumbering + kSmoothing) +
                census.corners * (sizeof(Corner) + 0.5 * sizeof(Triangle)) +
                census.faces * sizeof(Face));
}

// Numbers the distinct corners. Those of one position are chained, newest first.
class CornerTable {
 public:
  explicit CornerTable(size_t positions) : newest_(positions, kNone) {
    entries_.reserve(positions);
  }

  int32_t number(Corner corner) {
    int32_t& newest = newest_[corner.position];
    int32_t at = newest;
    for (int step = 0; at != kNone && step < kLongestSearch; at = entries_[at].older, ++step) {
      if (entries_[at].uv == corner.uv && entries_[at].normal == corner.normal) return at;
    }
    entries_.push_back({corner.uv, corner.normal, newest});
    return newest = int32_t(entries_.size() - 1);
  }

 private:
  // At the tip of a cone a repeated vertex costs less than a long search.
  static constexpr int kLongestSearch = 64;
  struct Entry {
    int32_t uv, normal, older;
  };

  std::vector<int32_t> newest_;
  std::vector<Entry> entries_;
};

// Hands tinyobjloader the geometry, one checked statement at a time, and takes the results back
// as written, since its own indexing, triangulation and names can't be trusted.
class ObjReader : std::streambuf {
 public:
  ObjReader(std::string_view text, const std::string& source)
      : text_(text), statements_(text, source), source_(source) {
    const Census census(text);
    require_memory(bytes_to_read(census), "reading " + source);
    positions_.reserve(census.positions);
    uvs_.reserve(census.uvs);
    normals_.reserve(census.normals);
    faces_.reserve(census.faces);
    corners_.reserve(census.corners);
  }

  Mesh read() {
    tinyobj::callback_t callback;
    callback.vertex_cb = [](void* self, double x, double y, double z, double) {
      static_cast<ObjReader*>(self)->positions_.push_back({x, y, z});
    };
    callback.normal_cb = [](void* self, double x, double y, double z) {
      static_cast<ObjReader*>(self)->normals_.push_back(Vec3f::from(unit_or_zero({x, y, z})));
    };
    callback.texcoord_cb = [](void* self, double u, double v, double) {
      const auto bounded = [](double x) { return std::abs(x) < limits::kMagnitude ? float(x) : 0; };
      static_cast<ObjReader*>(self)->uvs_.push_back({bounded(u), bounded(v)});
    };
    callback.index_cb = [](void* self, tinyobj::index_t* indices, int count) {
      static_cast<ObjReader*>(self)->add_face({indices, size_t(count)});
    };
    std::istream stream(this);
    stream.exceptions(std::ios::badbit);
    tinyobj::LoadObjWithCallback(stream, callback, this);
    is_reading_ = false;

    check(highest_position_, positions_.size(), "vertex");
    // Some exporters number the normals or texture coordinates that they then leave out.
    for (Corner& corner : corners_) {
      if (uvs_.empty()) corner.uv = kNone;
      if (normals_.empty()) corner.normal = kNone;
    }
    if (!uvs_.empty()) check(highest_uv_, uvs_.size(), "texture coordinate");
    if (!normals_.empty()) check(highest_normal_, normals_.size(), "normal");
    fill_in_normals();
    make_triangles(colors_.finish(positions_.size(), text_));
    for (const std::string_view text : colors_.notes) note(text);
    return std::move(mesh_);
  }

 private:
  // A face may come before its vertices, so indices are checked at the end.
  struct Highest {
    int32_t index = kNone;
    int64_t line = 0;
  };

  int_type underflow() override {
    while (statements_.next()) {
      if (!check_geometry()) continue;
      line_.assign(statements_.keyword()).append(1, ' ').append(statements_.rest()).push_back('\n');
      // After the last slash of "1// 2// 3//", tinyobjloader would read on into the next corner.
      for (size_t i = line_.size() - 1; line_.front() == 'f' && i > 0; --i) {
        if (line_[i - 1] == '/' && line_[i] <= ' ') line_[i - 1] = ' ';
      }
      setg(line_.data(), line_.data(), line_.data() + line_.size());
      return line_.front();
    }
    return traits_type::eof();
  }

  // Acts on the statement itself, and returns false, unless it is geometry.
  bool check_geometry() {
    const std::string_view keyword = statements_.keyword();
    std::string_view rest = statements_.rest();
    if (keyword == "v") {
      for (int axis = 0; axis < 3; ++axis) {
        if (!parse_finite(take_word(rest))) statements_.fail("a vertex needs three finite numbers");
      }
      if (rest.contains(',')) statements_.fail("a number has a comma");
      std::string_view after_weight = rest;  // a fourth number alone is a weight
      take_word(after_weight);
      if (!after_weight.empty()) colors_.read(positions_.size(), rest);
    } else if (keyword == "vt" || keyword == "vn") {
      // Exporters write "nan" for the normals of degenerate faces; those read as zero.
      if (rest.contains(',')) statements_.fail("a number has a comma");
      if (rest.empty()) statements_.fail("the numbers are missing");
      const auto is_letter = [](char c) { return c > '9' && c != 'e' && c != 'E'; };
      if (keyword == "vt" && std::ranges::any_of(rest, is_letter)) {
        note("what is not a number in a texture coordinate counts as 0");
      }
    } else if (keyword == "f") {
      check_indices(rest);
    } else {
      read_setting(keyword, rest);
      return false;
    }
    if (std::max({positions_.size(), uvs_.size(), normals_.size(), corners_.size() / 3}) >=
        limits::kMeshElements) {
      statements_.fail(fmt::format("over the limit of {} elements", limits::kMeshElements));
    }
    return true;
  }

  void check_indices(std::string_view text) const {
    int digits = 0;
    for (const char c : text) {
      digits = c >= '0' && c <= '9' ? digits + 1 : 0;
      if (digits > 9) statements_.fail("an index is too large");
      if (digits == 0 && !std::string_view(" /-\t+").contains(c)) {
        statements_.fail("a face's corners must be whole numbers, such as 7 or 7/2/3");
      }
    }
  }

  void read_setting(std::string_view keyword, std::string_view rest) {
    if (keyword == "usemtl") {
      material_name_ = as_utf8(rest);
      material_ = kNone;
    } else if (keyword == "mtllib" && !rest.empty()) {
      mesh_.material_libraries.emplace_back(rest);
    } else if (keyword == "s") {
      const bool off = rest == "off" || rest == "0" || rest.empty();
      group_ = off ? 0 : groups_.emplace(rest, groups_.size() + 1).first->second;
    } else if (keyword == "surf") {
      statements_.fail("free-form surfaces are not supported; export the model as polygons");
    } else if (keyword == "l" || keyword == "p" || keyword == "curv") {
      note("its lines and points have no surface, and are left out");
    } else if (!std::ranges::contains(kIdleStatements, keyword)) {
      note("this statement is unknown, and is left out with any others that are");
    }
  }

  // Says each thing once, at the line that is being read.
  void note(std::string_view text) {
    if (!noted_.insert(text).second) return;
    mesh_.notes.push_back(is_reading_ ? fmt::format("{}:{}: {}", source_, statements_.line(), text)
                                      : fmt::format("{}: {}", source_, text));
  }

  int32_t resolve(int written, size_t count, Highest& highest) const {
    const int32_t index = written < 0 ? int32_t(count) + written : written - 1;
    if (written < 0 && index < 0) {
      statements_.fail(fmt::format("index {} reaches back past the start of the file", written));
    }
    if (index > highest.index) highest = {index, statements_.line()};
    return index;
  }

  void check(Highest highest, size_t count, const char* what) const {
    if (highest.index < int64_t(count)) return;
    throw Error("{}:{}: a face uses {} {}, but the file has {}", source_, highest.line, what,
                highest.index + 1, count);
  }

  void add_face(std::span<const tinyobj::index_t> indices) {
    if (indices.size() < 3) return note("faces with fewer than three corners are left out");
    if (indices.size() > limits::kFaceCorners) {
      statements_.fail(fmt::format("a face is over the limit of {} corners", limits::kFaceCorners));
    }
    for (const tinyobj::index_t& index : indices) {
      if (index.vertex_index == 0) statements_.fail("vertices are numbered from 1, not 0");
      corners_.push_back({resolve(index.vertex_index, positions_.size(), highest_position_),
                          resolve(index.texcoord_index, uvs_.size(), highest_uv_),
                          resolve(index.normal_index, normals_.size(), highest_normal_)});
    }
    if (material_ == kNone) {
      const auto [entry, is_new] = materials_.emplace(material_name_, materials_.size());
      if (is_new) mesh_.material_names.push_back(material_name_);
      material_ = entry->second;
    }
    faces_.push_back({int32_t(indices.size()), material_, group_});
  }

  template <class Visit>
  void for_each_face(Visit visit) {
    Corner* first = corners_.data();
    for (const Face& face : faces_) {
      visit(face, std::span(first, face.corner_count));
      first += face.corner_count;
    }
  }

  // A face without a full set of normals takes those of its smoothing group, or else is flat.
  void fill_in_normals() {
    const size_t given = normals_.size();
    CornerTable table(positions_.size());
    std::vector<Vec3d> sums;
    sums.reserve(positions_.size());
    for_each_face([&](const Face& face, std::span<Corner> corners) {
      const bool complete = std::ranges::all_of(corners, [&](Corner corner) {
        if (corner.normal == kNone) return false;
        if (length(normals_[corner.normal]) > 0) return true;
        note("some of its normals are zero; their faces' own are used");
        return false;
      });
      mesh_.has_normals |= complete || face.group != 0;
      if (complete) return;
      for (Corner& corner : corners) corner.normal = kNone;
      if (face.group == 0) return;
      const auto at = [&](size_t i) { return positions_[corners[i].position]; };
      Vec3d area{};
      for (size_t i = 2; i < corners.size(); ++i) area += cross(at(i - 1) - at(0), at(i) - at(0));
      for (Corner& corner : corners) {
        const size_t number = table.number({corner.position, kNone, face.group});
        if (number == sums.size()) sums.push_back({});
        sums[number] += area;
        corner.normal = int32_t(given + number);
      }
    });
    normals_.reserve(given + sums.size());
    for (const Vec3d& sum : sums) normals_.push_back(Vec3f::from(unit_or_zero(sum)));
  }

  void make_triangles(const std::vector<Vec3f>& colors) {
    CornerTable table(positions_.size());
    BentPolygons bent(std::ranges::count_if(faces_, [](Face f) { return f.corner_count > 3; }));
    std::vector<Vec3d> outline, twin;
    std::vector<int32_t> vertices;
    std::vector<std::array<int, 3>> parts;
    mesh_.vertices.reserve(positions_.size());
    mesh_.colors.reserve(colors.size());
    mesh_.triangles.reserve(corners_.size() - 2 * faces_.size());
    for_each_face([&](const Face& face, std::span<const Corner> corners) {
      outline.clear();
      vertices.clear();
      parts.clear();
      for (const Corner& corner : corners) {
        outline.push_back(positions_[corner.position]);
        vertices.push_back(table.number(corner));
        if (vertices.back() < std::ssize(mesh_.vertices)) continue;
        mesh_.vertices.push_back({outline.back(),
                                  corner.normal == kNone ? Vec3f{} : normals_[corner.normal],
                                  corner.uv == kNone ? Vec2f{} : uvs_[corner.uv]});
        if (!colors.empty()) mesh_.colors.push_back(colors[corner.position]);
      }
      triangulate(outline, parts);
      if (const auto first = bent.find_or_add(outline, corners.data() - corners_.data())) {
        twin.clear();
        for (const Corner& corner : std::span(&corners_[*first], corners.size())) {
          twin.push_back(positions_[corner.position]);
        }
        mesh_.is_revised |= cut_like_twin(twin, outline, parts);
      }
      for (const auto& [a, b, c] : parts) {
        mesh_.triangles.push_back({{vertices[a], vertices[b], vertices[c]}, face.material});
      }
    });
  }

  std::string_view text_;
  Statements statements_;
  const std::string& source_;
  std::string line_;
  bool is_reading_ = true;

  std::vector<Vec3d> positions_;
  std::vector<Vec3f> normals_;
  std::vector<Vec2f> uvs_;
  VertexColors colors_;
  std::vector<Corner> corners_;
  std::vector<Face> faces_;
  Highest highest_position_, highest_uv_, highest_normal_;

  std::map<std::string, int32_t> materials_, groups_;
  std::string material_name_;
  int32_t material_ = kNone, group_ = 0;

  Mesh mesh_;
  std::set<std::string_view> noted_;
};

}  // namespace

Mesh parse_obj(std::string_view text, const std::string& source) {
  return ObjReader(text, source).read();
}

}  // namespace delray
