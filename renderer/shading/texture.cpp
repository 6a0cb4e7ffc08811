#include "shading/texture.h"

#include <algorithm>
#include <array>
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

// A point of one of a texture's bitmaps.
struct Place {
  const Bitmap* bitmap;  // null where a tile is missing
  Vec2f uv;
};

Place place_of(const Texture& texture, Vec2f uv) {
  uv = {uv.x * texture.uv_scale.x + texture.uv_offset.x,
        uv.y * texture.uv_scale.y + texture.uv_offset.y};
  if (texture.tiles.empty()) return {texture.bitmap.get(), uv};
  const int column = floor_to_int(bounded(uv.x)), row = floor_to_int(bounded(uv.y));
  const int64_t tile = int64_t(row) * kTilesInRow + column;
  if (column < 0 || column >= kTilesInRow || tile < 0 || tile >= std::ssize(texture.tiles)) {
    return {nullptr, uv};
  }
  return {texture.tiles[tile].get(), {uv.x - float(column), uv.y - float(row)}};
}

// `texel` takes a texel's number.
template <class Texel>
auto filter(const Texture& texture, const Place& place, Texel texel) {
  const int width = place.bitmap->width, height = place.bitmap->height;
  const Vec2f uv = place.uv;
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

Vec3f filtered_texel(const Texture& texture, const Place& place) {
  return with_values(*place.bitmap, [&](auto value) {
    if (place.bitmap->channels == 1) return Vec3f::all(filter(texture, place, value));
    return filter(texture, place, [&](size_t i) {
      return Vec3f{value(3 * i), value(3 * i + 1), value(3 * i + 2)};
    });
  });
}

// Differences across two texels, whatever the resolution: to the right, and down the image.
Vec2f texel_differences(const Place& place, bool clamp_u, bool clamp_v) {
  const Bitmap& bitmap = *place.bitmap;
  const auto four = [](const Between& middle, int size, bool clamp) {
    const int before = middle.first > 0 ? middle.first - 1 : (clamp ? 0 : size - 1);
    const int after = middle.second + 1 < size ? middle.second + 1 : (clamp ? size - 1 : 0);
    return std::array{before, middle.first, middle.second, after};
  };
  const Between x = between(place.uv.x, bitmap.width, clamp_u);
  const Between y = between(1 - place.uv.y, bitmap.height, clamp_v);
  const std::array xs = four(x, bitmap.width, clamp_u), ys = four(y, bitmap.height, clamp_v);
  return with_values(bitmap, [&](auto value) {
    const auto at = [&](int i, int j) {
      return value((size_t(ys[j]) * bitmap.width + xs[i]) * bitmap.channels);
    };
    const auto slope = [&](int di, int dj) {
      const auto across = [&](int i, int j) { return at(i + di, j + dj) - at(i - di, j - dj); };
      return mix(mix(across(1, 1), across(2, 1), x.weight),
                 mix(across(1, 2), across(2, 2), x.weight), y.weight);
    };
    return Vec2f{slope(1, 0), slope(0, 1)};
  });
}

}  // namespace

Texture constant_texture(Vec3f color) {
  Texture texture;
  texture.color = color;
  return texture;
}

std::vector<const Bitmap*> bitmaps_of(const Texture& texture) {
  std::vector<const Bitmap*> bitmaps;
  for (const auto& tile : texture.tiles) {
    if (tile) bitmaps.push_back(tile.get());
  }
  if (bitmaps.empty() && texture.bitmap) bitmaps.push_back(texture.bitmap.get());
  return bitmaps;
}

[[gnu::flatten]] Vec3f look_up(const Texture& texture, Vec2f uv) {
  if (texture.kind == TextureKind::checker) {
    // Truncated, as the format has it: the checks on both sides of 0 are one.
    const int u = int(bounded(uv.x * float(texture.checks_u)));
    const int v = int(bounded(uv.y * float(texture.checks_v)));
    return ((u ^ v) & 1) != 0 ? texture.color : texture.off_color;
  }
  if (texture.kind != TextureKind::bitmap) return texture.color;
  const Place place = place_of(texture, uv);
  return texture.color * (place.bitmap ? filtered_texel(texture, place) : texture.bitmap->mean);
}

[[gnu::flatten]] void prefetch(const Texture& texture, Vec2f uv) {
  if (texture.kind != TextureKind::bitmap) return;
  const Place place = place_of(texture, uv);
  if (place.bitmap == nullptr) return;
  const Bitmap& bitmap = *place.bitmap;
  const int x = between(place.uv.x, bitmap.width, texture.clamp_u).first;
  const Between rows = between(1 - place.uv.y, bitmap.height, texture.clamp_v);
  for (const int y : {rows.first, rows.second}) {
    const size_t i = (size_t(y) * bitmap.width + x) * bitmap.channels;
    __builtin_prefetch(bitmap.bytes.empty() ? static_cast<const void*>(&bitmap.floats[i])
                                            : &bitmap.bytes[i]);
  }
}

[[gnu::flatten]] Vec2f bump_slopes(const Texture& texture, Vec2f uv) {
  if (texture.kind != TextureKind::bitmap) return {};
  const Place place = place_of(texture, uv);
  if (place.bitmap == nullptr) return {};
  const float scale = texture.color.x;
  if (texture.relief == Relief::steps) {
    const Vec2f steps = texel_differences(place, false, false);
    return {scale * steps.x, scale * steps.y};
  }
  Vec2f slopes;
  if (texture.relief == Relief::normals && place.bitmap->channels == 3) {
    const Vec3f normal = filtered_texel(texture, place) * 2.0f - 1.0f;
    const float steepness = -1 / std::max(normal.z, 0.05f);
    slopes = {normal.x * steepness, normal.y * steepness};
  } else {
    slopes = texel_differences(place, texture.clamp_u, texture.clamp_v);
    slopes.y = -slopes.y;
  }
  // A mirrored bitmap slopes the other way.
  return {slopes.x * scale * std::copysign(1.0f, texture.uv_scale.x),
          slopes.y * scale * std::copysign(1.0f, texture.uv_scale.y)};
}

Vec3f average(const Texture& texture) {
  if (texture.kind == TextureKind::checker) return (texture.color + texture.off_color) * 0.5f;
  if (texture.kind != TextureKind::bitmap) return texture.color;
  const std::vector<const Bitmap*> bitmaps = bitmaps_of(texture);
  Vec3f sum{};
  for (const Bitmap* bitmap : bitmaps) sum += bitmap->mean;
  return texture.color * (sum / float(bitmaps.size()));
}

float greatest(const Texture& texture) {
  if (texture.kind != TextureKind::bitmap) {
    return std::max(mean(texture.color), mean(texture.off_color));
  }
  float most = 0;
  for (const Bitmap* bitmap : bitmaps_of(texture)) {
    most = std::max(most, bitmap->floats.empty() ? 1 : std::ranges::max(bitmap->floats));
  }
  return mean(texture.color) * most;
}

Vec2<int> resolution(const Texture& texture) {
  if (texture.kind == TextureKind::checker) return {texture.checks_u, texture.checks_v};
  Vec2<int> most{1, 1};
  for (const Bitmap* bitmap : bitmaps_of(texture)) {
    most = {std::max(most.x, bitmap->width), std::max(most.y, bitmap->height)};
  }
  return most;
}

}  // namespace delray
