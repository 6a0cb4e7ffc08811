#include "scene/read_texture.h"

namespace delray {
namespace {

Texture read_checker(Fields& fields, Range range) {
  constexpr Range kChecks{1, 1 << 24};
  Texture texture;
  texture.kind = TextureKind::checker;
  texture.color = fields["on_color"].color(0.8f, range);
  texture.off_color = fields["off_color"].color(0.2f, range);
  texture.checks_u = int(fields["res_u"].integer(20, kChecks));
  texture.checks_v = int(fields["res_v"].integer(20, kChecks));
  return texture;
}

Texture bitmap_texture(const Value& file, Decoding decoding, Assets& assets) {
  Texture texture = constant_texture({1, 1, 1});
  texture.kind = TextureKind::bitmap;
  texture.bitmap = assets.request_bitmap(file, decoding);
  return texture;
}

Texture read_bitmap(Fields& fields, Texels texels, Range range, Assets& assets) {
  if (!fields["gamma_correct"].flag(true) && texels == Texels::color) texels = Texels::linear_color;
  if (fields["normal_map"].flag(false)) {
    if (texels != Texels::height) fields["normal_map"].fail("only a bump can be a normal map");
    texels = Texels::linear_color;
  }
  const auto exponent = float(fields["exponent"].number(1, {0.01, 100}));
  Texture texture = bitmap_texture(fields.required("file"), {texels, exponent}, assets);
  texture.color = fields["scale"].color(1, {range.low});
  texture.interpolate = fields["interpolate"].flag(true);
  texture.clamp_u = texture.clamp_v = fields["clamp"].flag(false);
  const Vec2<double> scale = fields["uv_scale"].pair({1, 1}), offset = fields["uv_offset"].pair({});
  texture.uv_scale = {float(scale.x), float(scale.y)};
  texture.uv_offset = {float(offset.x), float(offset.y)};
  return texture;
}

Texture read_object(Fields fields, Texels texels, Range range, Assets& assets) {
  constexpr std::string_view kTypes[] = {"constant", "checker", "bitmap"};  // as TextureKind
  const auto type = fields.required("type").choice(kTypes, {"disk", "blade", "ies"});
  if (!type) return {};
  fields["name"].text();
  const auto kind = TextureKind(*type);
  Texture texture = kind == TextureKind::bitmap ? read_bitmap(fields, texels, range, assets)
                    : kind == TextureKind::checker
                        ? read_checker(fields, range)
                        : constant_texture(fields["value"].color(0, range));
  fields.finish();
  return texture;
}

}  // namespace

Texture constant_texture(Vec3f color) {
  Texture texture;
  texture.color = color;
  return texture;
}

Texture read_texture(const Value& value, Texels texels, Range range, Assets& assets) {
  Texture texture;
  if (value.is(Json::Kind::string)) {
    texture = bitmap_texture(value, {texels}, assets);
  } else if (value.is(Json::Kind::object)) {
    texture = read_object(Fields(value), texels, range, assets);
  } else {
    texture = constant_texture(value.color(0, range));
  }
  if (texels != Texels::color) {
    texture.color = Vec3f::all(texture.color.x);
    texture.off_color = Vec3f::all(texture.off_color.x);
  }
  return texture;
}

int add_texture(Scene& scene, Texture texture) {
  scene.textures.push_back(std::move(texture));
  return int(scene.textures.size()) - 1;
}

}  // namespace delray
