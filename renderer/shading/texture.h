#pragma once

#include <memory>

#include "core/vector.h"

namespace delray {

enum class TextureKind { constant, checker, bitmap };

struct Bitmap;

struct Texture {
  TextureKind kind = TextureKind::constant;
  Vec3f color{};  // the constant, a checker's "on" colour, or a bitmap's scale
  Vec3f off_color{};
  int checks_u = 1, checks_v = 1;
  std::shared_ptr<const Bitmap> bitmap;
  bool interpolate = true;
  bool clamp = false;
};

// v points up. A scalar texture has the same value in each channel.
Vec3f look_up(const Texture& texture, Vec2f uv);
// The first channel's slopes along u and v, as bump mapping defines them.
Vec2f bump_slopes(const Texture& texture, Vec2f uv);
Vec3f average(const Texture& texture);
// Texels or checks along u and v; 1 by 1 for a constant.
Vec2<int> resolution(const Texture& texture);

}  // namespace delray
