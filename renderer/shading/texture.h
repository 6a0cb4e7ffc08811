#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/vector.h"

namespace delray {

enum class TextureKind { constant, checker, bitmap };

// Interleaved texels, top row first. Eight-bit images stay bytes, which keeps them in the cache.
struct Bitmap {
  int width = 0, height = 0;
  int channels = 0;  // 1 or 3
  std::vector<uint8_t> bytes;
  std::vector<float> decoded;  // the value of each of the 256 bytes
  std::vector<float> floats;   // when there are no bytes
  Vec3f mean{};
};

struct Texture {
  TextureKind kind = TextureKind::constant;
  Vec3f color{};  // the constant, a checker's "on" colour, or a bitmap's scale
  Vec3f off_color{};
  int checks_u = 1, checks_v = 1;
  std::shared_ptr<const Bitmap> bitmap;
  Vec2f uv_scale{1, 1}, uv_offset{};  // a bitmap is read at uv * uv_scale + uv_offset
  bool interpolate = true;
  bool clamp_u = false, clamp_v = false;  // or else it repeats
};

// v points up. A scalar texture has the same value in each channel.
Vec3f look_up(const Texture& texture, Vec2f uv);
// Starts to fetch the texels round uv from memory, so that several look-ups wait at once.
void prefetch(const Texture& texture, Vec2f uv);
// Slopes along u and v, as bump mapping defines them. A bitmap of one channel holds heights, and
// one of three holds normals in tangent space.
Vec2f bump_slopes(const Texture& texture, Vec2f uv);
Vec3f average(const Texture& texture);
// About the grey value of the brightest texel.
float greatest(const Texture& texture);
// Texels or checks along u and v; 1 by 1 for a constant.
Vec2<int> resolution(const Texture& texture);

}  // namespace delray
