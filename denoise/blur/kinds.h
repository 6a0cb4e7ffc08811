#pragma once

#include <span>
#include <string_view>

#include "blur/separable.h"

namespace delray {

// The largest radius or sigma.
inline constexpr int kMaxBlurSize = 10000;

struct BlurKind {
  std::string_view name;
  bool sized_by_radius;  // a whole number; otherwise by sigma
  std::string_view summary;
  // One pass, into other memory of the same shape.
  void (*apply)(const Pixels<const float>& from, const Pixels<float>& to, double horizontal,
                double vertical, Edges edges);
};

std::span<const BlurKind> blur_kinds();

}  // namespace delray
