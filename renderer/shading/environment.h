#pragma once

// All light from infinitely far away, treated as one source.

#include <vector>

#include "core/records.h"
#include "shading/distant_lights.h"
#include "shading/sky_guide.h"
#include "shading/texture.h"

namespace delray {

struct Environment {
  // Cells are picked by brightness times solid angle, and are uniform in (u, v) inside.
  struct SkyMap {
    Sky sky;
    const Texture* texture;
    int width, height;
    std::vector<float> rows;     // height + 1 CDF values
    std::vector<float> columns;  // width + 1 for each row
    float chance;                // of all samples
  };
  struct Cap {
    Sun sun;
    float height;  // 1 - cos(half angle)
    float chance;
  };

  Environment() = default;
  Environment(const std::vector<Sky>& skies, const std::vector<Sun>& suns,
              const std::vector<Texture>& textures);

  bool empty() const { return maps.empty() && caps.empty(); }

  std::vector<SkyMap> maps;
  std::vector<Cap> caps;
};

namespace DELRAY_ISA {

struct Arrival {
  Color radiance;
  Float pdf;  // per solid angle
};

struct EnvironmentSample {
  Vec direction;
  Arrival arrival;
};

// Directions point toward the light. The guide is for the first map, and `region` is one of its
// own.
Arrival environment_toward(const Environment& environment, const SkyGuide& guide, Int region,
                           const Vec& direction);
EnvironmentSample sample_environment(const Environment& environment, const SkyGuide& guide,
                                     Int region, Vec2<Float> u);
// One map alone, by its brightness.
EnvironmentSample sample_sky(const Environment::SkyMap& map, const Vec2<Float>& u);

}  // namespace DELRAY_ISA
}  // namespace delray
