#pragma once

// An OBJ file is read in two steps: its statements into lists, and those into a mesh.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/memory.h"
#include "scene/mesh.h"

namespace delray {

// Zeros, whose pages are first touched by the threads that fill them.
template <class T>
class ZeroedList {
 public:
  explicit ZeroedList(size_t size) : memory_(size * sizeof(T)), size_(size) {}

  T& operator[](size_t i) { return memory_.as<T>()[i]; }
  const T& operator[](size_t i) const { return memory_.as<T>()[i]; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  ZeroedBlock memory_;
  size_t size_;
};

// How much some part of a file holds.
struct ObjCounts {
  size_t lines = 0, positions = 0, uvs = 0, normals = 0;
  size_t corners = 0;  // or a few less, since some faces are left out
};

// Faces that follow each other and are alike.
struct FaceRun {
  size_t first_corner;
  int32_t face_count, corners_per_face;
  int32_t material;
  int32_t group;  // for smoothing; 0 is none

  size_t triangle_count() const { return size_t(face_count) * (corners_per_face - 2); }
};

struct ObjLists {
  explicit ObjLists(const ObjCounts& counts)
      : positions(counts.positions),
        uvs(counts.uvs),
        normals(counts.normals),
        position_of_corner(counts.corners),
        uv_of_corner(uvs.empty() ? 0 : counts.corners),
        normal_of_corner(normals.empty() ? 0 : counts.corners) {}

  ZeroedList<Vec3d> positions;
  ZeroedList<Vec2f> uvs;
  ZeroedList<Vec3f> normals;  // of unit length, or zero
  std::vector<Vec3f> colors;  // of the positions; empty if the file has none

  // Indices from 0, or kNone. Some exporters number the normals or texture coordinates that they
  // then leave out, and those lists are empty.
  ZeroedList<int32_t> position_of_corner, uv_of_corner, normal_of_corner;
  std::vector<std::vector<FaceRun>> faces;  // by chunk of the file

  // As in Mesh.
  std::vector<std::string> material_names, material_libraries, notes;
  std::vector<std::string_view> color_notes;  // which have no line
};

// Reads chunks of about `chunk_bytes` in parallel. Their size makes no difference to the mesh.
// `source` names the file in errors and notes.
ObjLists read_obj_lists(std::string_view text, const std::string& source, size_t chunk_bytes);

Mesh mesh_of(ObjLists lists, const std::string& source);

}  // namespace delray
