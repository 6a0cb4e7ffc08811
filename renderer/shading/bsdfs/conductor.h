#pragma once

#include "shading/bsdfs/fresnel.h"
#include "shading/bsdfs/microfacet.h"

namespace delray::DELRAY_ISA {

inline LobeSample<Float> sample_mirror(const Optics<float>*, const Bsdf<Float>& bsdf, const Vec& wo,
                                       Float, const Vec2<Float>&) {
  return {mirrored(wo), kDeltaLobe, bsdf.albedo};
}

inline LobeSample<Float> sample_conductor(const Optics<float>* table, const Bsdf<Float>& bsdf,
                                          const Vec& wo, Float, const Vec2<Float>&) {
  const Optics<Float> optics = load(table, bsdf.material);
  return {mirrored(wo), kDeltaLobe,
          bsdf.albedo * conductor_fresnel(optics.eta, optics.k, abs(wo.z))};
}

inline BsdfValue<Float> evaluate_rough_conductor(const Optics<float>* table,
                                                 const Bsdf<Float>& bsdf, const Vec& wo,
                                                 const Vec& wi) {
  const Optics<Float> optics = load(table, bsdf.material);
  const Microfacets facets(optics, bsdf);
  const Vec m = normalize(wo + wi);
  const Microfacets::Terms terms = facets.terms(wo, wi, m);
  const Color reflectance = bsdf.albedo * conductor_fresnel(optics.eta, optics.k, dot(wo, m));
  return one_lobe(facets.rough(), both_above(wo, wi), reflectance * (0.25f * terms.value),
                  0.25f * terms.pdf);
}

inline LobeSample<Float> sample_rough_conductor(const Optics<float>* table, const Bsdf<Float>& bsdf,
                                                const Vec& wo, Float, const Vec2<Float>& u) {
  const Microfacets facets(load(table, bsdf.material), bsdf);
  const Vec wi = reflected(wo, facets.sample(wo, u));
  return spread_sample(facets.rough(), both_above(wo, wi), wi);
}

inline constexpr BsdfModel kMirror{nullptr, sample_mirror};
inline constexpr BsdfModel kConductor{nullptr, sample_conductor};
inline constexpr BsdfModel kRoughConductor{evaluate_rough_conductor, sample_rough_conductor};

}  // namespace delray::DELRAY_ISA
