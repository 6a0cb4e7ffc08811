#pragma once

// A diffuse base under a clear layer, with the light that bounces between the two summed up.

#include "shading/bsdfs/fresnel.h"
#include "shading/bsdfs/microfacet.h"
#include "shading/directions.h"

namespace delray::DELRAY_ISA {

struct PlasticLayers {
  DELRAY_INLINE PlasticLayers(const Optics<float>* table, const Bsdf<Float>& bsdf, const Vec& wo)
      : optics(load(table, bsdf.material)),
        eta(1.0f / optics.ior),
        reflectance(dielectric_fresnel(eta, abs(wo.z)).reflectance),
        base(bsdf.albedo * (1.0f - reflectance) /
             max(1.0f - bsdf.albedo * optics.internal_reflectance, Color::all(1e-3f))) {
    const Float diffuse = largest(base) * (1.0f - optics.internal_reflectance) *
                          max(optics.mean_transmittance, 0.01f);
    top_probability = reflectance / max(reflectance + diffuse, 1e-20f);
  }

  DELRAY_INLINE BsdfValue<Float> diffuse(const Vec& wo, const Vec& wi) const {
    const Float pdf = wi.z * kInvPi;
    const Float escape = (1.0f - dielectric_fresnel(eta, wi.z).reflectance) * square(eta);
    const Color value = base * layer_transmittance(optics.absorption, wo.z, wi.z) * (escape * pdf);
    BsdfValue<Float> result =
        one_lobe(Mask::filled(true), both_above(wo, wi), value, (1.0f - top_probability) * pdf);
    result.rough_probability = 1.0f - top_probability;
    return result;
  }

  Optics<Float> optics;
  Float eta, reflectance;
  Color base;
  Float top_probability;
};

inline BsdfValue<Float> evaluate_plastic(const Optics<float>* table, const Bsdf<Float>& bsdf,
                                         const Vec& wo, const Vec& wi) {
  return PlasticLayers(table, bsdf, wo).diffuse(wo, wi);
}

inline LobeSample<Float> sample_plastic(const Optics<float>* table, const Bsdf<Float>& bsdf,
                                        const Vec& wo, Float pick, const Vec2<Float>& u) {
  const PlasticLayers layers(table, bsdf, wo);
  const Mask above = wo.z > 0.0f;
  const LobeSample<Float> top{mirrored(wo), kDeltaLobe,
                              Color::all(only(above, layers.reflectance / layers.top_probability))};
  return select(pick < layers.top_probability, top,
                spread_sample(Mask::filled(true), above, square_to_cosine(u)));
}

inline BsdfValue<Float> evaluate_rough_plastic(const Optics<float>* table, const Bsdf<Float>& bsdf,
                                               const Vec& wo, const Vec& wi) {
  const PlasticLayers layers(table, bsdf, wo);
  const Microfacets facets(layers.optics, bsdf);
  const Vec m = normalize(wo + wi);
  const Microfacets::Terms terms = facets.terms(wo, wi, m);
  const Float value = 0.25f * terms.value * dielectric_fresnel(layers.eta, dot(wo, m)).reflectance;
  BsdfValue<Float> result = one_lobe(facets.rough(), both_above(wo, wi), Color::all(value),
                                     0.25f * terms.pdf * layers.top_probability);
  const BsdfValue<Float> diffuse = layers.diffuse(wo, wi);
  result.rough += diffuse.rough;
  result.rough_pdf += diffuse.rough_pdf;
  result.rough_probability = max(result.rough_probability, diffuse.rough_probability);
  return result;
}

inline LobeSample<Float> sample_rough_plastic(const Optics<float>* table, const Bsdf<Float>& bsdf,
                                              const Vec& wo, Float pick, const Vec2<Float>& u) {
  const PlasticLayers layers(table, bsdf, wo);
  const Microfacets facets(layers.optics, bsdf);
  const Mask top = pick < layers.top_probability;
  Vec wi = square_to_cosine(u);
  if (any(top)) wi = select(top, reflected(wo, facets.sample(wo, u)), wi);
  return spread_sample((!top) | facets.rough(), both_above(wo, wi), wi);
}

inline constexpr BsdfModel kPlastic{evaluate_plastic, sample_plastic};
inline constexpr BsdfModel kRoughPlastic{evaluate_rough_plastic, sample_rough_plastic};

}  // namespace delray::DELRAY_ISA
