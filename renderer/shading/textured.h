#pragma once

#include <vector>

#include "core/records.h"
#include "shading/material.h"
#include "shading/texture.h"

namespace delray {

// A colour that is either constant, and then needs no look-up, or a texture.
template <class F>
struct Textured {
  Vec3<F> constant;
  IntOf<F> texture;
};

// White for an absent texture.
inline Textured<float> textured(const std::vector<Texture>& textures, int texture) {
  if (texture == kNone) return {Vec3f::all(1), kNone};
  const TextureKind kind = textures[texture].kind;
  const bool constant = kind == TextureKind::constant || kind == TextureKind::vertex_colors;
  return {average(textures[texture]), constant ? kNone : texture};
}

namespace DELRAY_ISA {

// Colours have too few fields for `load`.
DELRAY_INLINE Color gather(const Vec3f* colors, Int index) {
  const Int first = index * 3;
  return {gather(&colors->x, first), gather(&colors->y, first), gather(&colors->z, first)};
}

// Texels lie all over memory, so they are fetched lane by lane.
template <class Fetch>
Color fetch_texels(const Texture* textures, Int texture, const Vec2<Float>& uv, Mask active,
                   const Color& elsewhere, Fetch fetch) {
  const auto ids = texture.values();
  const auto u = uv.x.values(), v = uv.y.values();
  auto r = elsewhere.x.values(), g = elsewhere.y.values(), b = elsewhere.z.values();
  for_each_lane(active, [&](int i) { prefetch(textures[ids[i]], {u[i], v[i]}); });
  for_each_lane(active, [&](int i) {
    const Vec3f texel = fetch(textures[ids[i]], Vec2f{u[i], v[i]});
    r[i] = texel.x;
    g[i] = texel.y;
    b[i] = texel.z;
  });
  return {Float::load(r.data()), Float::load(g.data()), Float::load(b.data())};
}

DELRAY_INLINE Color color_at(const Texture* textures, const Textured<Float>& color,
                             const Vec2<Float>& uv, Mask active) {
  active &= color.texture != kNone;
  if (!any(active)) return color.constant;
  return fetch_texels(textures, color.texture, uv, active, color.constant,
                      [](const Texture& texture, Vec2f at) { return look_up(texture, at); });
}

}  // namespace DELRAY_ISA
}  // namespace delray
