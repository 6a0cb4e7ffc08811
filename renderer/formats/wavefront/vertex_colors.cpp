#include "formats/wavefront/vertex_colors.h"

#include <algorithm>
#include <charconv>

#include "formats/wavefront/obj_numbers.h"
#include "image/tone_map.h"

namespace delray {
namespace {

constexpr Vec3f kAbsent{-1, -1, -1};

bool is_paint(Vec3f color) {
  const auto is_all = [&](float value) { return length(color - Vec3f::all(value)) < 1e-5f; };
  static const float kMeshLabGrey = srgb_to_linear(192 / 255.0f);
  return !is_all(1) && !is_all(kMeshLabGrey) && !is_all(float(kPlainGrey));
}

}  // namespace

void VertexColors::read(size_t index, std::string_view text) {
  Vec3d color{};
  for (int c = 0; c < 3; ++c) {
    const auto number = take_finite(text);
    any_unread_ |= !number;
    if (!number) return;
    color[c] = std::clamp(*number, -1.0, 255.0);
  }
  least_ = std::min({least_, color.x, color.y, color.z});
  greatest_ = std::max({greatest_, color.x, color.y, color.z});
  least_alpha_ = std::min(least_alpha_, take_finite(text).value_or(HUGE_VAL));
  colors_.resize(index, kAbsent);
  colors_.push_back(Vec3f::from(color));
}

void VertexColors::append(VertexColors later, size_t first) {
  least_ = std::min(least_, later.least_);
  greatest_ = std::max(greatest_, later.greatest_);
  least_alpha_ = std::min(least_alpha_, later.least_alpha_);
  any_unread_ |= later.any_unread_;
  if (later.colors_.empty()) return;
  colors_.resize(first, kAbsent);
  colors_.append_range(later.colors_);
}

// Lines of "#MRGB", then eight hexadecimal digits for each vertex: a mask, red, green and blue.
void VertexColors::read_polypaint(size_t count, std::string_view file) {
  constexpr std::string_view kMark = "#MRGB ";
  for (size_t at = 0; (at = file.find(kMark)) != std::string_view::npos;) {
    file.remove_prefix(at + kMark.size());
    for (uint32_t bits = 0; file.size() >= 8; file.remove_prefix(8)) {
      if (std::from_chars(file.data(), file.data() + 8, bits, 16).ptr != file.data() + 8) break;
      const Vec3f color{float(bits >> 16 & 255), float(bits >> 8 & 255), float(bits & 255)};
      colors_.push_back(color / 255.0f);
    }
  }
  if (colors_.empty() || colors_.size() == count) return;
  notes.emplace_back("its #MRGB lines do not have one colour for each vertex, and are left out");
  colors_.clear();
}

std::vector<Vec3f> VertexColors::finish(size_t count, std::string_view file) {
  if (any_unread_) notes.emplace_back("vertex colours that are not three numbers are left out");
  // Some programs write a normal there. A colour may be a little out of range.
  if (least_ < -0.1) {
    notes.emplace_back("the numbers after its positions are not colours, and are left out");
    return {};
  }
  if (colors_.empty()) read_polypaint(count, file);
  if (colors_.empty()) return {};

  const float white = greatest_ > 2 ? 255 : 1;
  if (least_alpha_ < white && least_alpha_ != 1) {
    notes.emplace_back("the alpha of its vertex colours is left out");
  }
  colors_.resize(count, kAbsent);
  for (Vec3f& color : colors_) {
    const bool is_absent = color.x == kAbsent.x;
    for (int c = 0; c < 3; ++c) {
      color[c] =
          is_absent ? float(kPlainGrey) : srgb_to_linear(std::clamp(color[c] / white, 0.0f, 1.0f));
    }
  }
  if (std::ranges::none_of(colors_, is_paint)) return {};
  return std::move(colors_);
}

std::vector<bool> painted_materials(const Mesh& mesh) {
  std::vector<bool> painted(mesh.material_names.size());
  if (mesh.colors.empty()) return painted;
  for (const Triangle& triangle : mesh.triangles) {
    if (painted[triangle.surface]) continue;
    painted[triangle.surface] =
        std::ranges::any_of(triangle.vertices, [&](int32_t i) { return is_paint(mesh.colors[i]); });
  }
  return painted;
}

}  // namespace delray
