#pragma once

// Light sampling. Densities are per solid angle and include the chance of picking the light.

#include <vector>

#include "shading/emitter.h"
#include "shading/environment.h"
#include "shading/light_tree.h"

namespace delray {

struct Lights {
  float environment_chance() const {
    return environment.empty() ? 0.0f : emitters.empty() ? 1.0f : 0.5f;
  }

  std::vector<Emitter<float>> emitters;
  std::vector<EmitterUv<float>> emitter_uvs;
  std::vector<EmitterCells<float>> emitter_cells;  // empty if no emitter has a texture
  std::vector<float> cell_cdfs;
  LightTree tree;
  Environment environment;
  const Texture* textures = nullptr;
};

template <class F>
struct LightSample {
  Vec3<F> direction;
  F distance;        // to a point just clear of the light's surface
  Vec3<F> incident;  // radiance over density, if nothing is in the way; zero on failure
  F pdf;             // infinite for a point light
};

// The part of a light sample that is the same for all receivers in one region of the sky's guide.
template <class F>
struct LightDraw {
  LightSample<F> afar;  // its distance is zero if an emitter is to be sampled instead
  Vec2<F> u;            // for the one or the other
  IntOf<F> region;
};

namespace DELRAY_ISA {

LightDraw<Float> draw_light(const Lights& lights, const SkyGuide& guide, const Vec& position,
                            Vec2<Float> u);
LightSample<Float> sample_light(const Lights& lights, const SkyGuide& guide,
                                const Receiver<Float>& receiver, const LightDraw<Float>& draw);

// The density with which sample_light finds the given point on an emitter.
Float emitter_pdf(const Lights& lights, const Receiver<Float>& receiver, Int emitter,
                  const Vec& point);

Arrival light_from_afar(const Lights& lights, const SkyGuide& guide, const Vec& position,
                        const Vec& direction);

// The power heuristic. `own` may be infinite.
DELRAY_INLINE Float mis_weight(Float own, Float other) {
  return 1.0f / (1.0f + square(other / own));
}

}  // namespace DELRAY_ISA
}  // namespace delray
