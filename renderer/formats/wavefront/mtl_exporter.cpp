#include "formats/wavefront/mtl_exporter.h"

#include <algorithm>
#include <cmath>

namespace delray {
namespace {

bool is_whole(double x) { return std::abs(x - std::round(x)) < 1e-4; }

bool is_grey(const MtlMaterial& mtl, const char* keyword) {
  const auto color = mtl.color(keyword);
  return color && color->x == color->y && color->x == color->z;
}

bool is_all(const MtlMaterial& mtl, const char* keyword, double value) {
  return is_grey(mtl, keyword) && std::abs(*mtl.number(keyword) - value) < 1e-4;
}

// Every version writes these. Later ones leave a value out where a map gives it.
bool has_blenders_statements(const MtlMaterial& mtl) {
  return mtl.states("ni") && mtl.states("illum") && (mtl.states("d") || mtl.states("map_d")) &&
         !mtl.states("tr");
}

// Hardness is a whole number, so Ns has odd decimals, such as 96.078431. They outlive an import
// into a later version, which shows in the index of refraction that it starts with.
bool is_blender_internal(const MtlMaterial& mtl) {
  const double ns = mtl.number("ns").value_or(0);
  const bool mirrors = mtl.illum_is({3, 5}) && length(mtl.color("ka").value_or(Vec3d{})) > 0;
  return has_blenders_statements(mtl) && !mtl.states("tf") && !is_whole(ns) &&
         is_whole(blender_hardness(ns)) && !is_all(mtl, "ni", 1.45) &&
         (mirrors || mtl.illum_is({0, 1, 2, 9}));
}

// Ks is the specular level. illum is 3 for any metal, 9 for any alpha and 6 for both. Ka is how
// metallic a metal is, and otherwise 1; the PBR extension takes its place.
bool is_blender(const MtlMaterial& mtl) {
  if (!has_blenders_statements(mtl) || !mtl.illum_is({1, 2, 3, 6, 9})) return false;
  if (!is_grey(mtl, "ks") && !mtl.states("map_ks")) return false;
  if (!mtl.states("ka")) return !mtl.states("ns") && (mtl.states("pr") || mtl.states("map_pr"));
  if (mtl.states("tf")) return false;
  if (!mtl.illum_is({3, 6})) return is_all(mtl, "ka", 1);

  // People write mirrors as all Ks and no Kd, and glass as illum 6 without dissolving it.
  const Vec3d diffuse = mtl.color("kd").value_or(Vec3d::all(1));
  if (length(diffuse) < 0.1 && mtl.number("ks") > 0.5) return false;
  if (mtl.illum_is({6}) && mtl.number("d") >= 1.0 && !mtl.states("map_d")) return false;
  return is_all(mtl, "ka", 1) || (is_grey(mtl, "ka") && mtl.number("ka") > 0.0 &&
                                  (mtl.states("ke") || mtl.states("map_ke")));
}

// Maya opens every material with illum 4, and has Tf in place of d. With an index of 1 such a
// material can't mean glass, in whatever order it is written. With less, Tf was not filled in.
bool is_maya(const MtlMaterial& mtl) {
  const double ior = mtl.number("ni").value_or(1);
  return mtl.illum_is({4}) && mtl.states("tf") && !mtl.states("d") && !mtl.states("tr") &&
         (ior == 1 || (ior > 1 && mtl.first_stated == "illum" && mtl.states("ka")));
}

bool is_meshlab(const MtlMaterial& mtl) {
  return is_all(mtl, "ks", 1) && mtl.number("ns") == 0.0 && mtl.illum_is({2});
}

bool has_fixed_highlight(const MtlMaterial& mtl) {
  if (!mtl.illum_is({2}) || mtl.states("map_ks")) return false;
  const bool sketchup = is_all(mtl, "ks", 0.33) && !mtl.states("ns") && !mtl.states("illum");
  const bool blenders_none = is_all(mtl, "ka", 0.8) && is_all(mtl, "kd", 0.8) &&
                             is_all(mtl, "ks", 0.8) && mtl.number("ns") == 500.0;
  // An exponent of 0, as MeshLab writes, would spread the highlight evenly over everything.
  const bool has_color = mtl.states("map_kd") || length(mtl.color("kd").value_or(Vec3d{})) > 0;
  return sketchup || blenders_none || is_meshlab(mtl) || (mtl.number("ns") == 0.0 && has_color);
}

}  // namespace

Exporter exporter_of(const MtlMaterial& mtl) {
  if (is_blender_internal(mtl)) return Exporter::blender_internal;
  if (is_blender(mtl)) return Exporter::blender;
  if (is_maya(mtl)) return Exporter::maya;
  return has_fixed_highlight(mtl) ? Exporter::matte : Exporter::any;
}

// Ns = top (1 - roughness)^2. The top was 900 at first and is now 1000; the older one is taken
// where it gives a roughness of two decimals.
double blender_roughness(double ns) {
  const double top = ns <= 900 && is_whole(100 * std::sqrt(ns / 900)) ? 900 : 1000;
  return std::max(1 - std::sqrt(ns / top), 0.0);
}

void restate_meshlab_opacity(MtlMaterials& materials) {
  const auto is_old = [](const auto& entry) {
    return is_meshlab(entry.second) && entry.second.number("tr") == 1.0;
  };
  if (std::ranges::none_of(materials, is_old)) return;
  for (auto& [name, mtl] : materials) {
    if (is_meshlab(mtl) && mtl.number("tr") > 0.0) mtl.values.emplace("d", mtl.values["tr"]);
  }
}

}  // namespace delray
