// MTL describes Phong shading, and exporters disagree on its details. docs/models.md gives the
// rules that turn it into physical materials.

#include "formats/wavefront/translate_mtl.h"

#include <algorithm>
#include <cmath>

#include "formats/wavefront/mtl.h"
#include "formats/wavefront/mtl_exporter.h"
#include "formats/wavefront/mtl_tiles.h"
#include "formats/wavefront/vertex_colors.h"
#include "image/image_file.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

double largest(Vec3d v) { return std::max({v.x, v.y, v.z}); }
double smallest(Vec3d v) { return std::min({v.x, v.y, v.z}); }

Vec3d square_root(Vec3d v) { return {std::sqrt(v.x), std::sqrt(v.y), std::sqrt(v.z)}; }

Json mixture(Json first, Json second, Json ratio) {
  return Json::object({{"type", "mixed"},
                       {"ratio", std::move(ratio)},
                       {"bsdf0", std::move(first)},
                       {"bsdf1", std::move(second)}});
}

// Leaves out a part that has no weight.
Json blend(Json first, Json second, double fraction) {
  if (fraction == 0 || fraction == 1) return fraction == 1 ? first : second;
  return mixture(std::move(first), std::move(second), fraction);
}

Json mirror(Vec3d albedo) { return Json::object({{"type", "mirror"}, {"albedo", albedo}}); }

Json lambert(Json albedo) {
  return Json::object({{"type", "lambert"}, {"albedo", std::move(albedo)}});
}

// What the scene format takes from an image as an opacity; empty for the mean of its colours.
std::string_view usual_mask_channel(const MtlMap& map) {
  if (map.facts.has_alpha) return "a";
  if (map.facts.is_grey) return "luminance";
  return is_picture_file(map.file) ? "a" : "";
}

class Translator {
 public:
  // `is_painted` if its vertices have colours.
  Translator(const MtlMaterial& mtl, bool is_painted, const fs::path& folder, Notify notify)
      : mtl_(mtl),
        exporter_(exporter_of(mtl)),
        is_painted_(is_painted),
        folder_(folder),
        notify_(std::move(notify)) {}

  Json look() const {
    Json bsdf = is_glass() ? glass(filter_tint()) : with_opacity(with_coat(surface()));
    if (const auto texture = bump()) bsdf.set("bump", *texture);
    Json look = Json::object({{"bsdf", bsdf}});
    const Vec3d glow = mtl_.color("ke").value_or(Vec3d{});
    if (const MtlMap* map = mtl_.map("map_ke")) {
      look.set("emission", bitmap(*map, largest(glow) > 0 ? glow : Vec3d::all(1)));
    } else if (largest(glow) > 0) {
      look.set("emission", glow);
    }
    note_what_is_left_out();
    return look;
  }

 private:
  using enum Exporter;

  double fraction(const char* keyword, double fallback) const {
    return std::min(mtl_.number(keyword).value_or(fallback), 1.0);
  }
  Json bitmap(const MtlMap& map, Vec3d scale = {1, 1, 1}) const {
    return texture_of(map, folder_, scale);
  }
  // Without the PBR extension, Blender writes its maps under Phong's names.
  const MtlMap* pbr_map(const char* keyword, const char* blenders) const {
    return mtl_.map(exporter_ == blender && !mtl_.map(keyword) ? blenders : keyword);
  }

  // A map or vertex colours replace Kd: Maya writes black beside them, and others an unused grey.
  bool is_textured() const { return mtl_.map("map_kd") || is_painted_; }
  Vec3d diffuse_color() const {
    if (is_textured()) return {1, 1, 1};
    const Vec3d color = mtl_.color("kd").value_or(Vec3d::all(kPlainGrey));
    if (largest(color) == 0 && mtl_.states("map_kd")) return Vec3d::all(kPlainGrey);
    return color / std::max(largest(color), 1.0);
  }
  Json diffuse(double gain = 1) const {
    if (const MtlMap* map = mtl_.map("map_kd")) return bitmap(*map, Vec3d::all(gain));
    if (!is_painted_) return diffuse_color() * gain;
    Json json = Json::object({{"type", "vertex_colors"}});
    if (gain != 1) json.set("scale", gain);
    return json;
  }

  // PBR roughness is the square root of the microfacets'. Ns converts as in Walter et al. 2007.
  Json roughness() const {
    if (const MtlMap* map = pbr_map("map_pr", "map_ns")) {
      Json json = bitmap(*map, Vec3d::all(map->gain));  // the gain is squared too
      json.set("exponent", 2);
      return json;
    }
    if (mtl_.number("pr")) return std::pow(fraction("pr", 0), 2);
    const auto ns = mtl_.number("ns");
    if (exporter_ == blender) return std::pow(ns ? blender_roughness(*ns) : 0.5, 2);
    const double exponent = exporter_ == blender_internal ? blender_hardness(*ns) : ns.value_or(30);
    return std::sqrt(2 / (exponent + 2));
  }

  // This index of refraction reflects nearly everything, which leaves the colour to the albedo.
  Json metal(Json albedo) const {
    return Json::object({{"type", "rough_conductor"},
                         {"albedo", std::move(albedo)},
                         {"roughness", roughness()},
                         {"eta", 1},
                         {"k", 100}});
  }

  // Head on, it reflects 0.08 times the specular level.
  Json plastic(double level = 0.5) const {
    if (level == 0) return lambert(diffuse());
    Json json = Json::object(
        {{"type", "rough_plastic"}, {"albedo", diffuse()}, {"roughness", roughness()}});
    const double root = std::sqrt(0.08 * level);
    if (level != 0.5) json.set("ior", (1 + root) / (1 - root));
    return json;
  }

  Json glass(std::optional<Json> tint) const {
    const bool rough = fraction("pr", 0) > 0 || mtl_.map("map_pr");
    Json json = Json::object({{"type", rough ? "rough_dielectric" : "dielectric"},
                              {"ior", std::clamp(mtl_.number("ni").value_or(1.5), 1.0, 100.0)}});
    if (rough) json.set("roughness", roughness());
    if (tint) json.set("albedo", std::move(*tint));
    return json;
  }

  // Only Tf's hue counts, as some exporters write 1 for clear glass and others 0. A path that goes
  // in and out takes a tint twice.
  std::optional<Json> filter_tint() const {
    Vec3d filter = mtl_.color("tf").value_or(Vec3d{});
    if (exporter_ == maya) filter = std::max(largest(filter), 1.0) - filter;
    if (smallest(filter) == largest(filter)) return {};
    return square_root(filter / largest(filter));
  }
  Json diffuse_tint() const {
    if (!is_textured()) return square_root(diffuse_color());
    Json json = diffuse();
    if (mtl_.map("map_kd")) json.set("exponent", 0.5);
    return json;
  }

  // The illumination model refracts, and the material is not a cut-out.
  bool refracts() const {
    const bool likely = mtl_.illum_is({6, 7}) || (exporter_ == any && opacity() < 1);
    return exporter_ != blender && mtl_.illum_is({4, 6, 7, 9}) && !mask() &&
           mtl_.number("ni").value_or(likely ? 1.5 : 1) > 1.01;
  }
  // Maya and Blender refract only the light that the surface lets through.
  bool is_glass() const { return exporter_ == any && refracts(); }

  Json surface() const {
    const bool is_pbr =
        mtl_.number("pr") || mtl_.number("pm") || mtl_.map("map_pr") || mtl_.map("map_pm");
    if (exporter_ == blender) return with_metal(principled_base());
    if (is_pbr) return with_metal(plastic());
    if (exporter_ == matte || mtl_.illum_is({0, 1})) return lambert(diffuse());
    return exporter_ == blender_internal ? internal_surface() : phong();
  }

  // Ks is the specular level, and Tf the fraction of glass.
  Json principled_base() const {
    const MtlMap* map = mtl_.map("map_ks");
    const double level = mtl_.illum_is({1}) ? 0 : fraction("ks", 0.5);
    return blend(glass(diffuse_tint()),
                 map ? mixture(plastic(1), plastic(0), bitmap(*map)) : plastic(level),
                 fraction("tf", 0));
  }

  Json with_metal(const Json& base) const {
    if (const MtlMap* map = pbr_map("map_pm", "refl")) {
      return mixture(metal(diffuse()), base, bitmap(*map));
    }
    const bool is_in_ka = exporter_ == blender && mtl_.illum_is({3, 6});
    return blend(metal(diffuse()), base, fraction("pm", is_in_ka ? fraction("ka", 1) : 0));
  }

  // Ks is a highlight however strong it is, and a mirror's colour is in Ka.
  Json internal_surface() const {
    Json base = plastic(std::min(largest(mtl_.color("ks").value_or(Vec3d{})), 1.0));
    if (!mtl_.illum_is({3, 5})) return base;
    const Vec3d color = *mtl_.color("ka");
    return blend(mirror(color / largest(color)), base, std::min(largest(color), 1.0));
  }

  Json phong() const {
    const bool is_mirror = mtl_.illum_is({3, 5, 8});
    const auto reflector = [&](Vec3d color) { return is_mirror ? mirror(color) : metal(color); };
    if (const MtlMap* map = mtl_.map("map_ks")) {
      return mixture(reflector({1, 1, 1}), lambert(diffuse()), bitmap(*map));
    }
    const Vec3d specular = mtl_.color("ks").value_or(Vec3d{});
    const double shine = largest(specular);
    if (shine == 0) return lambert(diffuse());
    // Maya writes 0.5 for an ordinary dielectric's highlight, and 3ds Max 0.35.
    if (!is_mirror && shine <= 0.5 && shine == smallest(specular)) return plastic();

    // Kd plus Ks, scaled down where the sum would reflect more light than arrives.
    const double dull = mtl_.color("kd") || is_textured() ? largest(diffuse_color()) : 0;
    const double total = std::min(shine + dull, 1.0);
    if (dull == 0) return reflector(specular * (total / shine));
    return mixture(reflector(specular * (total / shine)), lambert(diffuse(total / dull)),
                   shine / (shine + dull));
  }

  Json with_coat(const Json& base) const {
    return blend(Json::object({{"type", "smooth_coat"}, {"ior", 1.5}, {"substrate", base}}), base,
                 fraction("pc", 0));
  }

  // Some exporters write "Tr 1" for an opaque material, and none would for an invisible one.
  double opacity() const {
    if (exporter_ == maya) return std::min(mean(mtl_.color("tf").value_or(Vec3d::all(1))), 1.0);
    const double transparency = fraction("tr", 0);
    return fraction("d", transparency == 1 ? 1 : 1 - transparency);
  }

  // The image that cuts the surface out, with the channel that does so.
  std::optional<MtlMap> mask() const {
    const MtlMap *color = mtl_.map("map_kd"), *given = mtl_.map("map_d");
    if (!given && !(color && color->facts.has_cut_out)) return {};
    MtlMap mask = given ? *given : *color;
    const ImageFacts& facts = mask.facts;
    if (!given) {
      mask.channel = "a";
      mask.gain = 1;
    } else if (mask.channel.empty()) {
      // Exporters name the colour map again for its alpha, whether or not it has any.
      const bool is_again =
          color && color->file == mask.file && (facts.has_alpha || !facts.is_grey);
      mask.channel = facts.has_cut_out || is_again ? "a" : "luminance";
    }
    // Naming the channel that is read anyway would change the scene's hash and not its picture.
    if (mask.files.size() == 1 && mask.channel == usual_mask_channel(mask)) mask.channel = {};
    return mask;
  }

  Json with_opacity(const Json& base) const {
    if (refracts()) return blend(base, glass(filter_tint()), opacity());
    const auto see_through = [&](Json alpha) {
      return Json::object({{"type", "transparency"}, {"alpha", std::move(alpha)}, {"base", base}});
    };
    if (const auto map = mask()) {
      // Blender's d is the value that its map replaces. A d of 0 leaves all to the map.
      const bool replaces = mtl_.map("map_d") && (exporter_ == blender || mtl_.states("tr"));
      return see_through(bitmap(*map, Vec3d::all(replaces || opacity() == 0 ? 1 : opacity())));
    }
    if (opacity() == 1) return base;
    // Up to 2.79 Blender wrote its alpha even with transparency turned off.
    if (opacity() == 0 && exporter_ == blender_internal && !mtl_.illum_is({9})) {
      notify_("\"d 0\" is taken for opaque, as Blender wrote it with transparency off");
      return base;
    }
    if (opacity() == 0) {
      notify_(fmt::format("\"{} 0\" makes it invisible", exporter_ == maya ? "Tf" : "d"));
    }
    return see_through(opacity());
  }

  // Normal maps are often written as bump maps, and by Blender always.
  std::optional<Json> bump() const {
    const MtlMap* given = mtl_.map(mtl_.map("norm") ? "norm" : "bump");
    if (!given) return {};
    MtlMap map = *given;
    const bool picks_channel = !map.channel.empty() && map.channel != "luminance";
    const bool has_normals =
        mtl_.map("norm") || (!picks_channel && (map.facts.holds_normals ||
                                                (exporter_ == blender && !map.facts.is_grey)));
    if (has_normals) map.channel = {};
    Json json = bitmap(map, Vec3d::all(map.bump_multiplier));
    json.set(has_normals ? "normal_map" : "height_map", true);
    return json;
  }

  void note_what_is_left_out() const {
    const auto note = [&](bool present, const char* what) {
      if (present) notify_(fmt::format("its {} is not supported, and is left out", what));
    };
    note(fraction("ps", 0) > 0, "sheen");
    note(fraction("aniso", 0) > 0, "anisotropy");
    note(fraction("pc", 0) > 0 && fraction("pcr", 0) > 0.1, "coat's roughness");
    note(mtl_.map("map_ns") && !pbr_map("map_pr", "map_ns"), "map_Ns");
    note(mtl_.map("refl") && !pbr_map("map_pm", "refl"), "reflection map");
    note(mtl_.states("map_ka") && !mtl_.states("map_kd"), "map_Ka");
    note(mtl_.illum_is({10}), "shadow matte, illum 10,");
  }

  const MtlMaterial& mtl_;
  Exporter exporter_;
  bool is_painted_;
  const fs::path& folder_;
  Notify notify_;
};

// Reads those images of the materials in use whose meaning depends on their texels.
void survey_images(const Mesh& mesh, MtlMaterials& materials) {
  std::vector<MtlMap*> maps;
  for (const std::string& name : mesh.material_names) {
    const auto found = materials.find(name);
    if (found == materials.end()) continue;
    MtlMaterial& mtl = found->second;
    for (auto& [keyword, map] : mtl.maps) {
      const bool may_cut = keyword == "map_kd" && !mtl.map("map_d") &&
                           std::ranges::any_of(map.files, may_have_alpha);
      if (may_cut || keyword == "map_d" || (keyword == "bump" && !mtl.map("norm"))) {
        maps.push_back(&map);
      }
    }
  }
  survey_maps(maps);
}

}  // namespace

std::vector<Json> translate_mtl(const Mesh& mesh, const fs::path& model, const fs::path& folder,
                                FileFinder& finder, const Notify& notify) {
  MtlMaterials materials;
  for (const std::string& mtllib : mesh.material_libraries) {
    read_mtl(mtllib, model, materials, finder, notify);
  }
  restate_meshlab_opacity(materials);
  find_unnamed_tiles(mesh, materials, finder);
  survey_images(mesh, materials);
  const std::vector<bool> painted = painted_materials(mesh);
  std::vector<Json> looks;
  for (const std::string& name : mesh.material_names) {
    const Notify about_it = [&](const std::string& message) {
      notify(fmt::format("{}: material \"{}\": {}", model.string(), name, message));
    };
    const bool is_painted = painted[looks.size()];
    if (!name.empty() && !is_painted && !materials.contains(name)) {
      about_it("it is not defined, so it is grey");
    }
    looks.push_back(Translator(materials[name], is_painted, folder, about_it).look());
  }
  return looks;
}

}  // namespace delray
