#pragma once

// A diffuse base under a clear layer, with the light that bounces between the two summed up.

#include "shading/bsdfs/fresnel.h"
#include "shading/bsdfs/microfacet.h"
#include "shading/directions.h"

namespace delray {

template <class F>
struct PlasticParameters {
  F internal_reflectance;  // of diffuse light at the inside of the layer
};

}  // namespace delray

namespace delray::DELRAY_ISA {

// The cosine-weighted mean of the reflectance from inside. All is reflected beyond the critical
// angle; the rest is integrated over the outer angle, where it is smooth.
inline void prepare_plastic(Material& material) {
  const float ior = material.ior;
  constexpr int kSteps = 256;
  const float ratio = std::min(ior, 1 / ior);
  double transmitted = 0;
  for (int i = 0; i < kSteps; ++i) {
    const float cosine = (i + 0.5f) / kSteps;
    const float reflectance = dielectric_fresnel(ratio, cosine).reflectance.values()[0];
    transmitted += (1 - reflectance) * 2 * cosine / kSteps;
  }
  material.parameters =
      PlasticParameters<float>{float(1 - transmitted * (ior > 1 ? ratio * ratio : 1))};
}

struct PlasticLayers {
  DELRAY_INLINE PlasticLayers(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo)
      : optics(optics_of(table, bsdf.material)),
        internal_reflectance(
            parameters_of<PlasticParameters>(table, bsdf.material).internal_reflectance),
        eta(1.0f / optics.ior),
        reflectance(dielectric_fresnel(eta, abs(wo.z)).reflectance),
        base(bsdf.albedo * (1.0f - reflectance) /
             max(1.0f - bsdf.albedo * internal_reflectance, Color::all(1e-3f))) {
    const Float diffuse =
        largest(base) * (1.0f - internal_reflectance) * max(optics.mean_transmittance, 0.01f);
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
  Float internal_reflectance, eta, reflectance;
  Color base;
  Float top_probability;
};

inline BsdfValue<Float> evaluate_plastic(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                         const Vec& wo, const Vec& wi) {
  return PlasticLayers(table, bsdf, wo).diffuse(wo, wi);
}

inline LobeSample<Float> sample_plastic(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                        const Vec& wo, Float pick, const Vec2<Float>& u) {
  const PlasticLayers layers(table, bsdf, wo);
  const Mask above = wo.z > 0.0f;
  const LobeSample<Float> top{mirrored(wo), kDeltaLobe,
                              Color::all(only(above, layers.reflectance / layers.top_probability))};
  return select(pick < layers.top_probability, top,
                spread_sample(Mask::filled(true), above, square_to_cosine(u)));
}

inline BsdfValue<Float> evaluate_rough_plastic(const MaterialTable& table, const Bsdf<Float>& bsdf,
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

inline LobeSample<Float> sample_rough_plastic(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                              const Vec& wo, Float pick, const Vec2<Float>& u) {
  const PlasticLayers layers(table, bsdf, wo);
  const Microfacets facets(layers.optics, bsdf);
  const Mask top = pick < layers.top_probability;
  Vec wi = square_to_cosine(u);
  if (any(top)) wi = select(top, reflected(wo, facets.sample(wo, u)), wi);
  return spread_sample((!top) | facets.rough(), both_above(wo, wi), wi);
}

inline constexpr BsdfModel kPlastic{evaluate_plastic, sample_plastic, prepare_plastic};
DELRAY_MODEL(plastic, kPlastic, kPlain);
inline constexpr BsdfModel kRoughPlastic{evaluate_rough_plastic, sample_rough_plastic,
                                         prepare_plastic};
DELRAY_MODEL(rough_plastic, kRoughPlastic, kPlain);

}  // namespace delray::DELRAY_ISA
