#pragma once

#include "shading/bsdfs/fresnel.h"
#include "shading/bsdfs/microfacet.h"

namespace delray::DELRAY_ISA {

// A boundary as seen from wo's side, which `turn` brings to the top.
struct Boundary {
  DELRAY_INLINE Boundary(const Optics<Float>& optics, const Bsdf<Float>& bsdf, const Vec& wo)
      : side(copy_sign(1.0f, wo.z)),
        eta(select(side < 0.0f, optics.ior * bsdf.ior_scale, 1.0f / (optics.ior * bsdf.ior_scale))),
        refracts(optics.refracts != 0) {}

  DELRAY_INLINE Vec turn(const Vec& w) const { return {w.x, w.y, side * w.z}; }
  DELRAY_INLINE Float reflect_probability(const Fresnel& fresnel) const {
    return select(refracts, fresnel.reflectance, 1.0f);
  }
  DELRAY_INLINE Vec scatter(Mask reflects, const Vec& wo, const Vec& m, Float cos_t) const {
    return select(reflects, reflected(wo, m), (eta * dot(wo, m) - cos_t) * m - eta * wo);
  }

  Float side, eta;
  Mask refracts;
};

inline LobeSample<Float> sample_dielectric(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                           const Vec& wo, Float pick, const Vec2<Float>&) {
  const Boundary boundary(optics_of(table, bsdf.material), bsdf, wo);
  const Fresnel fresnel = dielectric_fresnel(boundary.eta, abs(wo.z));
  const Mask reflects = pick < boundary.reflect_probability(fresnel);
  const Vec wi = boundary.scatter(reflects, wo, {0.0f, 0.0f, boundary.side}, fresnel.cos_t);
  const Float reflection = select(boundary.refracts, 1.0f, fresnel.reflectance);
  return {wi, kDeltaLobe, bsdf.albedo * select(reflects, reflection, square(boundary.eta))};
}

inline BsdfValue<Float> evaluate_rough_dielectric(const MaterialTable& table,
                                                  const Bsdf<Float>& bsdf, const Vec& given_wo,
                                                  const Vec& given_wi) {
  const Optics<Float> optics = optics_of(table, bsdf.material);
  const Microfacets facets(optics, bsdf);
  const Boundary boundary(optics, bsdf, given_wo);
  const Vec wo = boundary.turn(given_wo), wi = boundary.turn(given_wi);
  const Mask reflects = wi.z > 0.0f;
  const Vec half = wo * select(reflects, 1.0f, boundary.eta) + wi;
  const Float length2 = dot(half, half);
  const Vec m = half * copy_sign(1.0f / sqrt(length2), half.z);
  const Float cos_o = dot(wo, m), cos_i = dot(wi, m);

  const Fresnel fresnel = dielectric_fresnel(boundary.eta, cos_o);
  const Microfacets::Terms terms = facets.terms(wo, wi, m);
  const Float through = (1.0f - fresnel.reflectance) * cos_o * -cos_i / length2;
  const Float value = select(reflects, 0.25f * fresnel.reflectance, through * square(boundary.eta));
  const Float pdf = select(reflects, 0.25f * boundary.reflect_probability(fresnel), through);
  const Mask valid = (wo.z > 0.0f) & (length2 > 0.0f) & (cos_o > 0.0f) & (cos_i * wi.z > 0.0f) &
                     (reflects | boundary.refracts);
  return one_lobe(facets.rough(), valid, bsdf.albedo * (value * terms.value), pdf * terms.pdf);
}

inline LobeSample<Float> sample_rough_dielectric(const MaterialTable& table,
                                                 const Bsdf<Float>& bsdf, const Vec& given_wo,
                                                 Float pick, const Vec2<Float>& u) {
  const Optics<Float> optics = optics_of(table, bsdf.material);
  const Microfacets facets(optics, bsdf);
  const Boundary boundary(optics, bsdf, given_wo);
  const Vec wo = boundary.turn(given_wo);
  const Vec m = facets.sample(wo, u);
  const Fresnel fresnel = dielectric_fresnel(boundary.eta, dot(wo, m));
  const Mask reflects = pick < boundary.reflect_probability(fresnel);
  const Vec wi = boundary.scatter(reflects, wo, m, fresnel.cos_t);
  return spread_sample(facets.rough(), select(reflects, wi.z, -wi.z) > 0.0f, boundary.turn(wi));
}

inline constexpr BsdfModel kDielectric{nullptr, sample_dielectric};
DELRAY_MODEL(dielectric, kDielectric, kRefractive);
inline constexpr BsdfModel kRoughDielectric{evaluate_rough_dielectric, sample_rough_dielectric};
DELRAY_MODEL(rough_dielectric, kRoughDielectric, kRefractive);

}  // namespace delray::DELRAY_ISA
