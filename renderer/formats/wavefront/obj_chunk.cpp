#include "formats/wavefront/obj_chunk.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "formats/common/json.h"
#include "formats/wavefront/obj_numbers.h"
#include "scene/limits.h"
#include "scene/transform.h"

namespace delray {
namespace {

// Those that say nothing of how polygons look.
constexpr std::string_view kIdleStatements[] = {
    "o",      "g",     "mg",       "mtllib",   "vp",         "vw",
    "cstype", "deg",   "parm",     "end",      "usemap",     "maplib",
    "lod",    "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

// Of a text with no blanks at its ends.
size_t count_words(std::string_view text) {
  size_t count = text.empty() ? 0 : 1;
  // The compiler vectorises a sum of bytes far better than one of wider numbers.
  for (size_t i = 1; i < text.size();) {
    uint8_t starts = 0;
    for (const size_t end = std::min(i + UINT8_MAX, text.size()); i < end; ++i) {
      starts += uint8_t(is_blank(text[i - 1])) & uint8_t(!is_blank(text[i]));
    }
    count += starts;
  }
  return count;
}

class ChunkReader {
 public:
  ChunkReader(std::string_view text, const std::string& source, const ObjCounts& before,
              ObjLists& lists)
      : statements_(text, source, int64_t(before.lines)),
        lists_(lists),
        first_position_(before.positions),
        so_far_(before) {}

  ObjChunk read() {
    while (statements_.next()) {
      const std::string_view keyword = statements_.keyword(), rest = statements_.rest();
      if (keyword == "f") {
        read_face();
      } else if (keyword == "v") {
        read_position(rest);
      } else if (keyword == "vt") {
        read_uv(rest);
      } else if (keyword == "vn") {
        read_normal(rest);
      } else {
        read_setting(keyword, rest);
      }
    }
    return std::move(chunk_);
  }

 private:
  void read_position(std::string_view rest) {
    Vec3d position{};
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<double> number = take_finite(rest);
      if (!number) statements_.fail("a vertex needs three finite numbers");
      position[axis] = *number;
    }
    if (!rest.empty()) {
      check_numbers(rest);
      // A fourth number alone is a weight.
      const bool has_color = std::ranges::any_of(rest, is_blank);
      if (has_color) chunk_.colors.read(so_far_.positions - first_position_, rest);
    }
    check_limit();
    lists_.positions[so_far_.positions++] = position;
  }

  void read_uv(std::string_view rest) {
    check_numbers(rest);
    const auto is_letter = [](char c) { return c > '9' && c != 'e' && c != 'E'; };
    if (std::ranges::any_of(rest, is_letter)) {
      note("what is not a number in a texture coordinate counts as 0");
    }
    const auto take = [&] {
      const double number = take_number_or_zero(rest);
      return std::abs(number) < limits::kMagnitude ? float(number) : 0;
    };
    check_limit();
    lists_.uvs[so_far_.uvs++] = {take(), take()};
  }

  // Exporters write "nan" for the normals of degenerate faces; those read as zero.
  void read_normal(std::string_view rest) {
    check_numbers(rest);
    const auto take = [&] { return take_number_or_zero(rest); };
    check_limit();
    lists_.normals[so_far_.normals++] = Vec3f::from(unit_or_zero({take(), take(), take()}));
  }

  void read_face() {
    const std::span<const WrittenCorner> corners = face_parser_.parse(statements_);
    check_limit();
    if (corners.empty()) return;
    if (corners.size() < 3) return note("faces with fewer than three corners are left out");
    if (corners.size() > limits::kFaceCorners) {
      statements_.fail(fmt::format("a face is over the limit of {} corners", limits::kFaceCorners));
    }
    const FaceRun face{so_far_.corners, 1, int32_t(corners.size()),
                       int32_t(chunk_.materials.size()), int32_t(chunk_.groups.size())};
    for (const WrittenCorner& corner : corners) add_corner(corner);

    FaceRun* run = chunk_.faces.empty() ? nullptr : &chunk_.faces.back();
    if (run && run->corners_per_face == face.corners_per_face && run->material == face.material &&
        run->group == face.group) {
      ++run->face_count;
    } else {
      chunk_.faces.push_back(face);
    }
  }

  // A corner that has a position is a word of its own, so count_elements has made room for it.
  void add_corner(const WrittenCorner& corner) {
    if (corner.position == 0) statements_.fail("vertices are numbered from 1, not 0");
    const int32_t position = resolve(corner.position, so_far_.positions, chunk_.highest_position);
    const int32_t uv = resolve(corner.uv, so_far_.uvs, chunk_.highest_uv);
    const int32_t normal = resolve(corner.normal, so_far_.normals, chunk_.highest_normal);
    const size_t at = so_far_.corners++;
    lists_.position_of_corner[at] = position;
    if (!lists_.uvs.empty()) lists_.uv_of_corner[at] = uv;
    if (!lists_.normals.empty()) lists_.normal_of_corner[at] = normal;
  }

  int32_t resolve(int written, size_t count, ObjChunk::HighestIndex& highest) const {
    const int32_t index = written < 0 ? int32_t(count) + written : written - 1;
    if (written < 0 && index < 0) [[unlikely]] {
      statements_.fail(fmt::format("index {} reaches back past the start of the file", written));
    }
    if (index > highest.index) highest = {index, statements_.line()};
    return index;
  }

  void read_setting(std::string_view keyword, std::string_view rest) {
    if (keyword == "usemtl") {
      chunk_.materials.push_back(as_utf8(rest));
    } else if (keyword == "mtllib" && !rest.empty()) {
      chunk_.material_libraries.emplace_back(rest);
    } else if (keyword == "s") {
      chunk_.groups.emplace_back(rest);
    } else if (keyword == "surf") {
      statements_.fail("free-form surfaces are not supported; export the model as polygons");
    } else if (keyword == "l" || keyword == "p" || keyword == "curv") {
      note("its lines and points have no surface, and are left out");
    } else if (!std::ranges::contains(kIdleStatements, keyword)) {
      note("this statement is unknown, and is left out with any others that are");
    }
  }

  void check_numbers(std::string_view text) const {
    if (text.contains(',')) statements_.fail("a number has a comma");
    if (text.empty()) statements_.fail("the numbers are missing");
  }

  void check_limit() const {
    if (std::max({so_far_.positions, so_far_.uvs, so_far_.normals, so_far_.corners / 3}) >=
        limits::kMeshElements) [[unlikely]] {
      statements_.fail(fmt::format("over the limit of {} elements", limits::kMeshElements));
    }
  }

  void note(std::string_view text) {
    if (std::ranges::contains(chunk_.notes, text, &ObjChunk::Note::text)) return;
    chunk_.notes.push_back({text, statements_.line()});
  }

  Statements statements_;
  FaceParser face_parser_;
  ObjLists& lists_;
  size_t first_position_;
  ObjCounts so_far_;  // from the start of the file
  ObjChunk chunk_;
};

}  // namespace

ObjCounts count_elements(std::string_view chunk) {
  ObjCounts counts;
  Statements statements(chunk, "", 0);
  try {
    while (statements.next()) {
      const std::string_view keyword = statements.keyword();
      counts.positions += keyword == "v";
      counts.uvs += keyword == "vt";
      counts.normals += keyword == "vn";
      if (keyword == "f") counts.corners += count_words(statements.rest());
    }
  } catch (const Error&) {
    // read_chunk stops there too, and can tell the line.
    return counts;
  }
  counts.lines = statements.line();
  return counts;
}

ObjChunk read_chunk(std::string_view chunk, const std::string& source, const ObjCounts& before,
                    ObjLists& lists) {
  return ChunkReader(chunk, source, before, lists).read();
}

}  // namespace delray
