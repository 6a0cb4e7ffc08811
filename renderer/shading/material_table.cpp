#include "shading/material_table.h"

#include "shading/bsdfs/fresnel.h"

namespace delray {
namespace {

// The cosine-weighted mean of the reflectance from inside. All is reflected beyond the critical
// angle; the rest is integrated over the outer angle, where it is smooth.
float internal_reflectance(float ior) {
  constexpr int kSteps = 256;
  const float ratio = std::min(ior, 1 / ior);
  double transmitted = 0;
  for (int i = 0; i < kSteps; ++i) {
    const float cosine = (i + 0.5f) / kSteps;
    const float reflectance = portable::dielectric_fresnel(ratio, cosine).reflectance.values()[0];
    transmitted += (1 - reflectance) * 2 * cosine / kSteps;
  }
  return float(1 - transmitted * (ior > 1 ? ratio * ratio : 1));
}

}  // namespace

MaterialTable::MaterialTable(const std::vector<Material>& materials,
                             const std::vector<Texture>& scene_textures)
    : textures(scene_textures.data()) {
  using enum MaterialKind;
  for (const Material& material : materials) {
    const MaterialKind kind = material.kind;
    bool see_through = type_of(kind).is(kSeeThrough);
    bool transmits = type_of(kind).is(kRefractive) && material.refracts;
    if (kind == mixed) {
      for (const int part : {material.first, material.second}) {
        see_through |= recipes[part].see_through != 0;
        transmits |= optics[part].transmits != 0;
      }
    }
    const bool is_plastic = type_of(kind).is(kLayered);
    recipes.push_back(
        {.albedo = textured(scene_textures, material.albedo),
         .scalar = textured(scene_textures, kind == mixed ? material.ratio : material.roughness),
         .kind = int(kind),
         .first = material.first,
         .second = material.second,
         .see_through = see_through,
         .painted = material.albedo != kNone &&
                    scene_textures[material.albedo].kind == TextureKind::vertex_colors});
    optics.push_back({.ior = material.ior,
                      .beckmann = material.distribution == Distribution::beckmann,
                      .refracts = material.refracts,
                      .interference = material.interference,
                      .eta = material.eta,
                      .internal_reflectance = is_plastic ? internal_reflectance(material.ior) : 0,
                      .k = material.k,
                      .mean_transmittance = std::exp(-2 * mean(material.absorption)),
                      .absorption = material.absorption,
                      .transmits = transmits});
  }
}

}  // namespace delray
