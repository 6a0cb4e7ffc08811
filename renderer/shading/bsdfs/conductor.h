#pragma once

#include "shading/bsdfs/fresnel.h"
#include "shading/bsdfs/microfacet.h"

namespace delray {

// A complex index of refraction, eta + i k.
template <class F>
struct MetalIndex {
  Vec3<F> eta, k;
};

}  // namespace delray

namespace delray::DELRAY_ISA {

DELRAY_INLINE Color metal_reflectance(const MaterialTable& table, Int material, Float cosine) {
  const MetalIndex<Float> index = parameters_of<MetalIndex>(table, material);
  return conductor_fresnel(index.eta, index.k, cosine);
}

inline LobeSample<Float> sample_mirror(const MaterialTable&, const Bsdf<Float>& bsdf, const Vec& wo,
                                       Float, const Vec2<Float>&) {
  return {mirrored(wo), kDeltaLobe, bsdf.albedo};
}

inline LobeSample<Float> sample_conductor(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                          const Vec& wo, Float, const Vec2<Float>&) {
  return {mirrored(wo), kDeltaLobe,
          bsdf.albedo * metal_reflectance(table, bsdf.material, abs(wo.z))};
}

inline BsdfValue<Float> evaluate_rough_conductor(const MaterialTable& table,
                                                 const Bsdf<Float>& bsdf, const Vec& wo,
                                                 const Vec& wi) {
  const Microfacets facets(optics_of(table, bsdf.material), bsdf);
  const Vec m = normalize(wo + wi);
  const Microfacets::Terms terms = facets.terms(wo, wi, m);
  const Color reflectance = bsdf.albedo * metal_reflectance(table, bsdf.material, dot(wo, m));
  return one_lobe(facets.rough(), both_above(wo, wi), reflectance * (0.25f * terms.value),
                  0.25f * terms.pdf);
}

inline LobeSample<Float> sample_rough_conductor(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                                const Vec& wo, Float, const Vec2<Float>& u) {
  const Microfacets facets(optics_of(table, bsdf.material), bsdf);
  const Vec wi = reflected(wo, facets.sample(wo, u));
  return spread_sample(facets.rough(), both_above(wo, wi), wi);
}

inline constexpr BsdfModel kMirror{nullptr, sample_mirror};
DELRAY_MODEL(mirror, kMirror, kPlain);
inline constexpr BsdfModel kConductor{nullptr, sample_conductor};
DELRAY_MODEL(conductor, kConductor, kMetal);
inline constexpr BsdfModel kRoughConductor{evaluate_rough_conductor, sample_rough_conductor};
DELRAY_MODEL(rough_conductor, kRoughConductor, kMetal);

}  // namespace delray::DELRAY_ISA
