#pragma once

// Scattering at a point, whatever models the lanes hold. bsdfs/model.h states the conventions.

#include "shading/bsdfs/model.h"

namespace delray::DELRAY_ISA {

struct BsdfSample {
  Vec wi;
  Int flags;
  Color weight;    // value over density, of the rough lobes or of the sharp ones; zero on failure
  Float lobe_pdf;  // that density
  Float pdf;       // the density of all lobes together; zero for a delta lobe
  Float rough_probability;
};

// Looks up the textures, and picks one part of each mixture with `pick`.
Bsdf<Float> bsdf_at(const MaterialTable& table, Int material, const Vec2<Float>& uv, Float pick);

// The share of light that goes straight through, over all parts of a mixture.
Color see_through_share(const MaterialTable& table, Int material, const Vec2<Float>& uv,
                        Float cosine, Mask active);

BsdfValue<Float> evaluate(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo,
                          const Vec& wi);

BsdfSample sample(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo, Float pick,
                  const Vec2<Float>& u);

// Whether every lobe is a delta.
Mask is_specular(const Bsdf<Float>& bsdf);
// Whether light from behind the shading normal can matter.
Mask is_lit_from_behind(const Bsdf<Float>& bsdf);
// The surface's colour, as a guide for filters.
Color guide_albedo(const MaterialTable& table, const Bsdf<Float>& bsdf);

}  // namespace delray::DELRAY_ISA
