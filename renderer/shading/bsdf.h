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

// A tilted shading normal sends some light to the wrong side of the true surface: reflected light
// goes through it, and refracted light doesn't. Folding mirrors those directions in the true
// surface, so that no light is lost or made. `wo` must be on the same side of both normals.
struct Fold {
  Mask active = Mask::filled(false);
  Vec up = Vec::all(0.0f);  // the true normal, with a positive z

  DELRAY_INLINE Mask misleads(const Vec& w) const { return active & (w.z * dot(w, up) < 0.0f); }
  DELRAY_INLINE Vec mirror(const Vec& w) const { return -reflected(w, up); }
};

// Looks up the textures, and picks one part of each mixture with `pick`.
Bsdf<Float> bsdf_at(const MaterialTable& table, Int material, const Vec2<Float>& uv, Float pick);

// The fraction of light that goes straight through, over all parts of a mixture.
Color see_through_fraction(const MaterialTable& table, Int material, const Vec2<Float>& uv,
                           Float cosine, Mask active);

BsdfValue<Float> evaluate(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo,
                          const Vec& wi, const Fold& fold = {});

BsdfSample sample(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo, Float pick,
                  const Vec2<Float>& u, const Fold& fold = {});

// Whether every lobe is a delta.
Mask is_specular(const Bsdf<Float>& bsdf);
// Whether light from behind the shading normal can matter.
Mask is_lit_from_behind(const Bsdf<Float>& bsdf);
// Whether it is glass, solid or a sheet.
Mask is_clear(const Bsdf<Float>& bsdf);
// The surface's colour, as a guide for filters.
Color guide_albedo(const MaterialTable& table, const Bsdf<Float>& bsdf);

}  // namespace delray::DELRAY_ISA
