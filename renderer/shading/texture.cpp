#include "shading/texture.h"

#include <algorithm>
#include <cstddef>

namespace delray {
namespace {

// Far enough for any texture coordinate that a float can resolve, and no overflow; NaN gives 0.
float bounded(float x) { return std::abs(x) < 1e9f ? x : 0; }

// std::floor is a library call on the x86-64 baseline.
int floor_to_int(float x) {
  const int whole = int(x);
  return whole - int(x < float(whole));
}

// A coordinate, in texels from 0 to `size`.
float to_texels(float t, int size, bool clamp) {
  t = bounded(t);
  return (clamp ? std::clamp(t, 0.0f, 1.0f) : t - float(floor_to_int(t))) * float(size);
}

// The texels on both sides of a coordinate, and the second one's weight.
struct Between {
  int first, second;
  float weight;
};

Between between(float t, int size, bool clamp) {
  const float x = to_texels(t, size, clamp) + 0.5f;
  const int second = int(x);
  const int last = size - 1;
  return {second > 0 ? second - 1 : (clamp ? 0 : last), second < size ? second : (clamp ? last : 0),
          x - float(second)};
}

template <class T>
T mix(T a, T b, float weight) {
  return a + (b - a) * weight;
}

// `texel` takes a texel's number.
template <class Texel>
auto filter(const Texture& texture, Vec2f uv, Texel texel) {
  const int width = texture.bitmap->width, height = texture.bitmap->height;
  const auto at = [&](int x, int y) { return texel(size_t(y) * width + x); };
  if (!texture.interpolate) {
    return at(std::min(int(to_texels(uv.x, width, texture.clamp_u)), width - 1),
              std::min(int(to_texels(1 - uv.y, height, texture.clamp_v)), height - 1));
  }
  const Between x = between(uv.x, width, texture.clamp_u);
  const Between y = between(1 - uv.y, height, texture.clamp_v);
  return mix(mix(at(x.first, y.first), at(x.second, y.first), x.weight),
             mix(at(x.first, y.second), at(x.second, y.second), x.weight), y.weight);
}

// Calls `use` with a function from a position in the bitmap's values to the value.
template <class Use>
auto with_values(const Bitmap& bitmap, Use use) {
  if (bitmap.bytes.empty()) return use([&](size_t i) { return bitmap.floats[i]; });
  return use([&](size_t i) { return bitmap.decoded[bitmap.bytes[i]]; });
}

Vec2f mapped(const Texture& texture, Vec2f uv) {
  return {uv.x * texture.uv_scale.x + texture.uv_offset.x,
          uv.y * texture.uv_scale.y + texture.uv_offset.y};
}

Vec3f filtered_texel(const Texture& texture, Vec2f uv) {
  uv = mapped(texture, uv);
  return with_values(*texture.bitmap, [&](auto value) {
    if (texture.bitmap->channels == 1) return Vec3f::all(filter(texture, uv, value));
    return filter(texture, uv, [&](size_t i) {
      return Vec3f{value(3 * i), value(3 * i + 1), value(3 * i + 2)};
    });
  });
}

}  // namespace

[[gnu::flatten]] Vec3f look_up(const Texture& texture, Vec2f uv) {
  if (texture.kind == TextureKind::constant) return texture.color;
  if (texture.kind == TextureKind::checker) {
    // Truncated, as the format has it: the checks on both sides of 0 are one.
    const int u = int(bounded(uv.x * float(texture.checks_u)));
    const int v = int(bounded(uv.y * float(texture.checks_v)));
    return ((u ^ v) & 1) != 0 ? texture.color : texture.off_color;
  }
  return texture.color * filtered_texel(texture, uv);
}

[[gnu::flatten]] void prefetch(const Texture& texture, Vec2f uv) {
  if (texture.kind != TextureKind::bitmap) return;
  const Bitmap& bitmap = *texture.bitmap;
  uv = mapped(texture, uv);
  const int x = between(uv.x, bitmap.width, texture.clamp_u).first;
  const Between rows = between(1 - uv.y, bitmap.height, texture.clamp_v);
  for (const int y : {rows.first, rows.second}) {
    const size_t i = (size_t(y) * bitmap.width + x) * bitmap.channels;
    __builtin_prefetch(bitmap.bytes.empty() ? static_cast<const void*>(&bitmap.floats[i])
                                            : &bitmap.bytes[i]);
  }
}

// The format's slopes are differences across two texels, whatever the resolution, and the second
// runs down the image. They always wrap.
[[gnu::flatten]] Vec2f bump_slopes(const Texture& texture, Vec2f uv) {
  if (texture.kind != TextureKind::bitmap) return {};
  const Bitmap& bitmap = *texture.bitmap;
  if (bitmap.channels == 3) {
    const Vec3f normal = filtered_texel(texture, uv) * 2.0f - 1.0f;
    const float steepness = -texture.color.x / std::max(normal.z, 0.05f);
    return {normal.x * steepness, normal.y * steepness};
  }
  uv = mapped(texture, uv);
  const Between x = between(uv.x, bitmap.width, false);
  const Between y = between(1 - uv.y, bitmap.height, false);
  const auto before = [](int i, int size) { return (i > 0 ? i : size) - 1; };
  const auto after = [](int i, int size) { return i + 1 < size ? i + 1 : 0; };
  const int xs[] = {before(x.first, bitmap.width), x.first, x.second,
                    after(x.second, bitmap.width)};
  const int ys[] = {before(y.first, bitmap.height), y.first, y.second,
                    after(y.second, bitmap.height)};
  return with_values(bitmap, [&](auto value) {
    const auto at = [&](int i, int j) {
      return value((size_t(ys[j]) * bitmap.width + xs[i]) * bitmap.channels);
    };
    const auto slope = [&](int di, int dj) {
      const auto across = [&](int i, int j) { return at(i + di, j + dj) - at(i - di, j - dj); };
      return texture.color.x * mix(mix(across(1, 1), across(2, 1), x.weight),
                                   mix(across(1, 2), across(2, 2), x.weight), y.weight);
    };
    return Vec2f{slope(1, 0), slope(0, 1)};
  });
}

Vec3f average(const Texture& texture) {
  if (texture.kind == TextureKind::checker) return (texture.color + texture.off_color) * 0.5f;
  if (texture.kind == TextureKind::bitmap) return texture.color * texture.bitmap->mean;
  return texture.color;
}

float greatest(const Texture& texture) {
  if (texture.kind != TextureKind::bitmap) {
    return std::max(mean(texture.color), mean(texture.off_color));
  }
  const std::vector<float>& floats = texture.bitmap->floats;
  return mean(texture.color) * (floats.empty() ? 1 : std::ranges::max(floats));
}

Vec2<int> resolution(const Texture& texture) {
  if (texture.kind == TextureKind::checker) return {texture.checks_u, texture.checks_v};
  if (texture.kind == TextureKind::bitmap) return {texture.bitmap->width, texture.bitmap->height};
  return {1, 1};
}

}  // namespace delray
