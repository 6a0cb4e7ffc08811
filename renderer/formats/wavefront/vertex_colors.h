#pragma once

#include <string_view>
#include <vector>

#include "scene/mesh.h"

namespace delray {

// The colour of whatever a model gives none.
inline constexpr double kPlainGrey = 0.8;

// Gathers the colours of an OBJ file's vertices. It holds nothing until it meets one.
class VertexColors {
 public:
  // `text` is what follows the position of vertex `index`: r g b, and perhaps alpha.
  void read(size_t index, std::string_view text);
  // Takes over those of a later part of the file, whose vertex 0 is vertex `first` here.
  void append(VertexColors later, size_t first);

  // The linear colour of each of the `count` vertices, or none if they say nothing. ZBrush keeps
  // them in comments of the `file`.
  std::vector<Vec3f> finish(size_t count, std::string_view file);

  // Texts that last as long as the program.
  std::vector<std::string_view> notes;

 private:
  void read_polypaint(size_t count, std::string_view file);

  std::vector<Vec3f> colors_;  // as written; negative where a vertex has none
  double least_ = 0, greatest_ = 0, least_alpha_ = HUGE_VAL;
  bool any_unread_ = false;
};

// For each of the mesh's materials, whether its vertices have colours. White and MeshLab's grey,
// which stand for what was never painted, do not count.
std::vector<bool> painted_materials(const Mesh& mesh);

}  // namespace delray
