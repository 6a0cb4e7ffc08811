#pragma once

#include <span>
#include <string_view>

#include "core/vector.h"

namespace delray {

// A complex index of refraction, eta + i k.
struct Metal {
  std::string_view name;
  Vec3f eta, k;
};

std::span<const Metal> metals();

}  // namespace delray
