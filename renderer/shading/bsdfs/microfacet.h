#pragma once

// Isotropic GGX and Beckmann surfaces with separable Smith masking (Walter et al. 2007). The
// facet normal m and the direction that sees it are above the surface.

#include "shading/bsdfs/model.h"

namespace delray::DELRAY_ISA {

struct Microfacets {
  struct Terms {
    Float value;  // D G / cos(wo)
    Float pdf;    // the density of m over wo.m, as seen from wo
  };

  DELRAY_INLINE Microfacets(const Optics<Float>& optics, const Bsdf<Float>& bsdf)
      : alpha(max(bsdf.roughness, 1e-3f)), beckmann(optics.beckmann != 0) {}

  DELRAY_INLINE Mask rough() const { return alpha >= kRoughThreshold; }
  // wi may be on either side.
  Terms terms(const Vec& wo, const Vec& wi, const Vec& m) const;
  // A normal in proportion to how much of it wo sees.
  Vec sample(const Vec& wo, const Vec2<Float>& u) const;

  Float alpha;
  Mask beckmann;
};

}  // namespace delray::DELRAY_ISA
