// MTL describes Phong shading, and exporters disagree on its details. docs/models.md gives the
// rules that turn it into physical materials.

#include "scene/translate_mtl.h"

#include <algorithm>
#include <cmath>

#include "scene/bitmap.h"
#include "scene/mtl.h"
#include "scene/paths.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr double kPlainGrey = 0.8;

double largest(Vec3d v) { return std::max({v.x, v.y, v.z}); }
double smallest(Vec3d v) { return std::min({v.x, v.y, v.z}); }

// Blender writes normal maps as bump maps. Unlike heights, they average to (0.5, 0.5, 1).
bool looks_like_normals(const fs::path& file) {
  const Vec3f mean = make_bitmap(read_image_file(file), {Texels::linear_color}).mean;
  return std::abs(mean.x - 0.5f) < 0.12f && std::abs(mean.y - 0.5f) < 0.12f && mean.z > 0.75f;
}

Json mixture(Json first, Json second, Json ratio) {
  return Json::object({{"type", "mixed"},
                       {"ratio", std::move(ratio)},
                       {"bsdf0", std::move(first)},
                       {"bsdf1", std::move(second)}});
}

Json lambert(Json albedo) {
  return Json::object({{"type", "lambert"}, {"albedo", std::move(albedo)}});
}

class Translator {
 public:
  Translator(const MtlMaterial& mtl, const fs::path& folder, Notify notify)
      : mtl_(mtl), folder_(folder), notify_(std::move(notify)) {}

  Json look() const {
    Json bsdf = is_glass() ? glass() : with_opacity(with_coat(is_pbr() ? pbr() : phong()));
    if (const MtlMap* map = mtl_.map("norm") ? mtl_.map("norm") : mtl_.map("bump")) {
      Json bump = bitmap(*map, Vec3d::all(map->bump_multiplier));
      if (mtl_.map("norm") || looks_like_normals(map->file)) bump.set("normal_map", true);
      bsdf.set("bump", bump);
    }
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
  double fraction(const char* keyword, double fallback) const {
    return std::min(mtl_.number(keyword).value_or(fallback), 1.0);
  }
  bool illum_is(std::initializer_list<double> models) const {
    return std::ranges::count(models, mtl_.number("illum").value_or(2)) != 0;
  }

  Json bitmap(const MtlMap& map, Vec3d scale = {1, 1, 1}) const {
    Json json = Json::object({{"type", "bitmap"}, {"file", name_from(folder_, map.file)}});
    if (smallest(scale) != 1 || largest(scale) != 1) json.set("scale", scale);
    if (map.clamp) json.set("clamp", true);
    if (map.scale.x != 1 || map.scale.y != 1) {
      json.set("uv_scale", Json::array({map.scale.x, map.scale.y}));
    }
    if (map.offset.x != 0 || map.offset.y != 0) {
      json.set("uv_offset", Json::array({map.offset.x, map.offset.y}));
    }
    return json;
  }

  // A map replaces Kd: Maya writes black beside one, and Blender a grey that it doesn't use.
  Vec3d diffuse_color() const {
    if (mtl_.map("map_kd")) return {1, 1, 1};
    const Vec3d color = mtl_.color("kd").value_or(Vec3d::all(kPlainGrey));
    if (largest(color) == 0 && mtl_.color_map_is_missing) return Vec3d::all(kPlainGrey);
    return color / std::max(largest(color), 1.0);
  }
  Json diffuse(double gain = 1) const {
    const MtlMap* map = mtl_.map("map_kd");
    return map ? bitmap(*map, Vec3d::all(gain)) : Json(diffuse_color() * gain);
  }

  // PBR roughness is the square root of the microfacets'. Ns converts as in Walter et al. 2007.
  Json roughness() const {
    if (const MtlMap* map = mtl_.map("map_pr")) {
      Json json = bitmap(*map);
      json.set("exponent", 2);
      return json;
    }
    if (mtl_.number("pr")) return std::pow(fraction("pr", 0), 2);
    return std::sqrt(2 / (mtl_.number("ns").value_or(30) + 2));
  }

  // This index of refraction reflects nearly everything, which leaves the colour to the albedo.
  Json metal(Json albedo) const {
    return Json::object({{"type", "rough_conductor"},
                         {"albedo", std::move(albedo)},
                         {"roughness", roughness()},
                         {"eta", 1},
                         {"k", 100}});
  }

  Json plastic() const {
    return Json::object(
        {{"type", "rough_plastic"}, {"albedo", diffuse()}, {"roughness", roughness()}});
  }

  // Maya writes illum 4 with Ni 1 for everything, and Blender illum 9 for cut-outs.
  bool is_glass() const {
    const double ior = mtl_.number("ni").value_or(illum_is({6, 7}) || opacity() < 1 ? 1.5 : 1);
    return illum_is({4, 6, 7, 9}) && ior > 1.01 && !mtl_.map("map_d");
  }

  Json glass() const {
    const bool rough = fraction("pr", 0) > 0 || mtl_.map("map_pr");
    Json json = Json::object({{"type", rough ? "rough_dielectric" : "dielectric"},
                              {"ior", std::min(mtl_.number("ni").value_or(1.5), 100.0)}});
    if (rough) json.set("roughness", roughness());
    // Only Tf's hue counts, as some exporters write 1 for clear glass and others 0. A path that
    // goes in and out takes the albedo twice.
    if (const Vec3d filter = mtl_.color("tf").value_or(Vec3d{});
        smallest(filter) < largest(filter)) {
      const Vec3d hue = filter / largest(filter);
      json.set("albedo", Vec3d{std::sqrt(hue.x), std::sqrt(hue.y), std::sqrt(hue.z)});
    }
    return json;
  }

  bool is_pbr() const {
    return mtl_.number("pr") || mtl_.number("pm") || mtl_.map("map_pr") || mtl_.map("map_pm");
  }

  Json pbr() const {
    if (const MtlMap* map = mtl_.map("map_pm")) {
      return mixture(metal(diffuse()), plastic(), bitmap(*map));
    }
    const double metallic = fraction("pm", 0);
    if (metallic == 0) return plastic();
    return metallic == 1 ? metal(diffuse()) : mixture(metal(diffuse()), plastic(), metallic);
  }

  Json phong() const {
    if (illum_is({0, 1})) return lambert(diffuse());
    const bool is_mirror = illum_is({3, 5, 8});
    const auto reflector = [&](Vec3d color) {
      return is_mirror ? Json::object({{"type", "mirror"}, {"albedo", color}}) : metal(color);
    };
    if (const MtlMap* map = mtl_.map("map_ks")) {
      return mixture(reflector({1, 1, 1}), lambert(diffuse()), bitmap(*map));
    }
    const Vec3d specular = mtl_.color("ks").value_or(Vec3d{});
    const double shine = largest(specular);
    if (shine == 0) return lambert(diffuse());
    // Blender and Maya write 0.5 for an ordinary dielectric's highlight.
    if (!is_mirror && shine <= 0.5 && shine == smallest(specular)) return plastic();

    // Kd plus Ks, scaled down where the sum would reflect more light than arrives.
    const double matte = mtl_.color("kd") || mtl_.map("map_kd") ? largest(diffuse_color()) : 0;
    const double total = std::min(shine + matte, 1.0);
    if (matte == 0) return reflector(specular * (total / shine));
    return mixture(reflector(specular * (total / shine)), lambert(diffuse(total / matte)),
                   shine / (shine + matte));
  }

  Json with_coat(const Json& base) const {
    const double coverage = fraction("pc", 0);
    if (coverage == 0) return base;
    Json coat = Json::object({{"type", "smooth_coat"}, {"ior", 1.5}, {"substrate", base}});
    return coverage == 1 ? coat : mixture(coat, base, coverage);
  }

  // Some exporters write "Tr 1" for an opaque material, and none would for an invisible one.
  double opacity() const {
    const double transparency = fraction("tr", 0);
    return fraction("d", transparency == 1 ? 1 : 1 - transparency);
  }

  Json with_opacity(const Json& base) const {
    const MtlMap* map = mtl_.map("map_d");
    if (!map && opacity() == 1) return base;
    if (!map && opacity() == 0) notify_("\"d 0\" makes it invisible");
    return Json::object({{"type", "transparency"},
                         {"alpha", map ? bitmap(*map) : Json(opacity())},
                         {"base", base}});
  }

  void note_what_is_left_out() const {
    const auto note = [&](bool present, const char* what) {
      if (present) notify_(fmt::format("its {} is not supported, and is left out", what));
    };
    note(fraction("ps", 0) > 0 || mtl_.map("map_ps"), "sheen");
    note(fraction("aniso", 0) > 0, "anisotropy");
    note(mtl_.map("disp"), "displacement");
    note(mtl_.map("map_ns") && !mtl_.map("map_pr"), "map_Ns");
  }

  const MtlMaterial& mtl_;
  const fs::path& folder_;
  Notify notify_;
};

}  // namespace

std::vector<Json> translate_mtl(const Mesh& mesh, const fs::path& model, const fs::path& folder,
                                FileFinder& finder, const Notify& notify) {
  MtlMaterials materials;
  for (const std::string& mtllib : mesh.material_libraries) {
    read_mtl(mtllib, model, materials, finder, notify);
  }
  std::vector<Json> looks;
  for (const std::string& name : mesh.material_names) {
    const Notify about_it = [&](const std::string& message) {
      notify(fmt::format("{}: material \"{}\": {}", model.string(), name, message));
    };
    if (!name.empty() && !materials.contains(name)) about_it("it is not defined, so it is grey");
    looks.push_back(Translator(materials[name], folder, about_it).look());
  }
  return looks;
}

}  // namespace delray
