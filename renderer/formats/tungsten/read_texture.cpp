#include "formats/tungsten/read_texture.h"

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

std::shared_ptr<const Bitmap> request(const Value& name, const std::filesystem::path& path,
                                      Decoding decoding, Assets& assets) {
  // The format takes a PNG or JPEG without alpha for opaque.
  if (decoding.texels == Texels::opacity && is_picture_file(path)) {
    decoding.texels = Texels::picture_opacity;
  }
  return assets.request_bitmap(name.place(), path, decoding);
}

Texture bitmap_texture(const Value& file, Decoding decoding, Assets& assets) {
  Texture texture = constant_texture({1, 1, 1});
  texture.kind = TextureKind::bitmap;
  for (const auto& [number, path] : file.tiles()) {
    texture.tiles.resize(number - kFirstTile + 1);
    texture.tiles.back() = request(file, path, decoding, assets);
    if (!texture.bitmap) texture.bitmap = texture.tiles.back();
    texture.clamp_u = texture.clamp_v = true;
    assets.absorb(std::to_string(number));
  }
  if (!texture.tiles.empty()) return texture;
  const auto path = file.file();
  texture.bitmap = path ? request(file, *path, decoding, assets) : std::make_shared<Bitmap>();
  return texture;
}

Relief read_relief(Fields& fields, Texels texels) {
  const Value normals = fields["normal_map"], heights = fields["height_map"];
  const bool has_normals = normals.flag(false), has_heights = heights.flag(false);
  if (has_normals && texels != Texels::height) normals.fail("only a bump can be a normal map");
  if (has_heights && texels != Texels::height) heights.fail("only a bump can be a height map");
  if (has_normals && has_heights) heights.fail("it can't be a normal map as well");
  return has_normals ? Relief::normals : has_heights ? Relief::heights : Relief::steps;
}

Texture read_bitmap(Fields& fields, Texels texels, Range range, Assets& assets) {
  constexpr std::string_view kChannels[] = {"r", "g", "b", "a", "luminance"};  // as Channel
  if (!fields["gamma_correct"].flag(true) && texels == Texels::color) texels = Texels::linear_color;
  const Relief relief = read_relief(fields, texels);
  Decoding decoding{relief == Relief::normals ? Texels::normals : texels,
                    float(fields["exponent"].number(1, {0.01, 100}))};
  if (const auto channel = fields["channel"].choice(kChannels)) {
    if (relief == Relief::normals) fields["channel"].fail("a normal map needs three channels");
    decoding.channel = Channel(*channel);
  }
  Texture texture = bitmap_texture(fields.required("file"), decoding, assets);
  texture.relief = relief;
  texture.color = fields["scale"].color(1, {range.low});
  texture.interpolate = fields["interpolate"].flag(true);
  texture.clamp_u = texture.clamp_v = fields["clamp"].flag(false) || texture.clamp_u;
  const Vec2<double> scale = fields["uv_scale"].pair({1, 1}), offset = fields["uv_offset"].pair({});
  texture.uv_scale = {float(scale.x), float(scale.y)};
  texture.uv_offset = {float(offset.x), float(offset.y)};
  return texture;
}

Texture read_object(Fields fields, Texels texels, Range range, Assets& assets) {
  // As TextureKind.
  constexpr std::string_view kTypes[] = {"constant", "checker", "bitmap", "vertex_colors"};
  const auto type = fields.required("type").choice(kTypes, {"disk", "blade", "ies"});
  if (!type) return {};
  fields["name"].text();
  const auto kind = TextureKind(*type);
  Texture texture;
  if (kind == TextureKind::bitmap) {
    texture = read_bitmap(fields, texels, range, assets);
  } else if (kind == TextureKind::checker) {
    texture = read_checker(fields, range);
  } else {
    texture.kind = kind;
    texture.color = kind == TextureKind::constant ? fields["value"].color(0, range)
                                                  : fields["scale"].color(1, range);
  }
  fields.finish();
  return texture;
}

}  // namespace

Texture read_texture(const Value& value, Texels texels, Range range, Assets& assets,
                     bool is_albedo) {
  Texture texture;
  if (value.is(Json::Kind::string)) {
    texture = bitmap_texture(value, {texels}, assets);
  } else if (value.is(Json::Kind::object)) {
    texture = read_object(Fields(value), texels, range, assets);
  } else {
    texture = constant_texture(value.color(0, range));
  }
  if (texture.kind == TextureKind::vertex_colors && !is_albedo) {
    value.fail("vertex colours can only be the albedo of a bsdf that is not made of others");
  }
  if (texels != Texels::color) {
    texture.color = Vec3f::all(texture.color.x);
    texture.off_color = Vec3f::all(texture.off_color.x);
  }
  return texture;
}

}  // namespace delray
