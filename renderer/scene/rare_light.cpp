#include "scene/rare_light.h"

#include <algorithm>

namespace delray {

RareLight rare_light_of(const Scene& scene) {
  std::vector<bool> emits(scene.textures.size());
  for (const Surface& surface : scene.surfaces) {
    if (surface.emission != kNone) emits[surface.emission] = true;
  }
  for (const Sky& sky : scene.skies) emits[sky.emission] = true;

  float brightest = 0;
  for (size_t i = 0; i < emits.size(); ++i) {
    if (emits[i]) brightest = std::max(brightest, greatest(scene.textures[i]));
  }
  for (const Sun& sun : scene.suns) brightest = std::max(brightest, mean(sun.radiance));

  const auto is_smooth = [&](const Material& material) {
    const MaterialType& type = type_of(material.kind);
    return (material.kind == MaterialKind::mirror || type.is(kMetal) || type.is(kRefractive)) &&
           (material.roughness == kNone ||
            average(scene.textures[material.roughness]).x < kRoughThreshold);
  };
  return {brightest, std::ranges::any_of(scene.materials, is_smooth)};
}

}  // namespace delray
