#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/vector.h"

namespace delray {

// `vertex_colors` is a constant here. The tracer multiplies it by the mesh's colours.
enum class TextureKind { constant, checker, bitmap, vertex_colors };

// How a bump's bitmap tilts the normal.
enum class Relief {
  steps,    // heights whose second slope runs down the image, along the surface's own bump axes
  heights,  // whose slopes run along u and v
  normals,  // in tangent space
};

// UDIM numbers tiles from this one on, in rows of ten that go up in v.
inline constexpr int kFirstTile = 1001, kTilesInRow = 10;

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
  std::shared_ptr<const Bitmap> bitmap;  // or the first of its tiles
  // If there are any, each unit square of uv has a bitmap of its own. Some may be null.
  std::vector<std::shared_ptr<const Bitmap>> tiles;
  Vec2f uv_scale{1, 1}, uv_offset{};  // a bitmap is read at uv * uv_scale + uv_offset
  bool interpolate = true;
  bool clamp_u = false, clamp_v = false;  // or else it repeats
  Relief relief = Relief::steps;
};

Texture constant_texture(Vec3f color);

// Its tiles, or its one bitmap, or none.
std::vector<const Bitmap*> bitmaps_of(const Texture& texture);

// v points up. A scalar texture has the same value in each channel.
Vec3f look_up(const Texture& texture, Vec2f uv);
// Starts to fetch the texels round uv from memory, so that several look-ups wait at once.
void prefetch(const Texture& texture, Vec2f uv);
// The slopes that its relief gives the surface.
Vec2f bump_slopes(const Texture& texture, Vec2f uv);
Vec3f average(const Texture& texture);
// About the grey value of the brightest texel.
float greatest(const Texture& texture);
// Texels or checks in a unit of u and v, before uv_scale; 1 by 1 for a constant.
Vec2<int> resolution(const Texture& texture);

}  // namespace delray
