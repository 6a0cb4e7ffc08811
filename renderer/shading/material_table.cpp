#include "shading/material_table.h"

#include "all_bsdfs.h"

namespace delray {
namespace {

#define DELRAY_PREPARE(name, model, traits) portable::model.prepare,
constexpr std::array<void (*)(Material&), kMaterialTypes.size()> kPreparations = {
    DELRAY_MODELS(DELRAY_PREPARE)};
#undef DELRAY_PREPARE

}  // namespace

MaterialTable::MaterialTable(const std::vector<Material>& materials,
                             const std::vector<Texture>& scene_textures)
    : textures(scene_textures.data()) {
  using enum MaterialKind;
  for (Material material : materials) {
    const MaterialKind kind = material.kind;
    if (const auto prepare = kPreparations[size_t(kind)]) prepare(material);
    bool see_through = type_of(kind).is(kSeeThrough);
    bool transmits = type_of(kind).is(kRefractive) && material.refracts;
    if (kind == mixed) {
      for (const int part : {material.first, material.second}) {
        see_through |= compositions[part].see_through != 0;
        transmits |= optics[part].transmits != 0;
      }
    }
    compositions.push_back(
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
                      .transmits = transmits,
                      .absorption = material.absorption,
                      .mean_transmittance = std::exp(-2 * mean(material.absorption))});
    parameters.push_back(material.parameters);
  }
}

}  // namespace delray
