#pragma once

#include "shading/bsdfs/model.h"
#include "shading/directions.h"

namespace delray::DELRAY_ISA {

inline LobeSample<Float> sample_diffuse(const MaterialTable&, const Bsdf<Float>&, const Vec& wo,
                                        Float, const Vec2<Float>& u) {
  return spread_sample(Mask::filled(true), wo.z > 0.0f, square_to_cosine(u));
}

inline BsdfValue<Float> evaluate_lambert(const MaterialTable&, const Bsdf<Float>& bsdf,
                                         const Vec& wo, const Vec& wi) {
  const Float pdf = wi.z * kInvPi;
  return one_lobe(Mask::filled(true), both_above(wo, wi), bsdf.albedo * pdf, pdf);
}

// Oren and Nayar's full model of 1994, with its interreflection term.
inline BsdfValue<Float> evaluate_oren_nayar(const MaterialTable&, const Bsdf<Float>& bsdf,
                                            const Vec& wo, const Vec& wi) {
  const Float variance = 0.5f * square(bsdf.roughness);
  const Float cos_alpha = min(wo.z, wi.z), cos_beta = max(wo.z, wi.z);
  const Float sin_alpha = safe_sqrt(1.0f - square(cos_alpha));
  const Float sin_beta = safe_sqrt(1.0f - square(cos_beta));
  // As fractions of a right angle.
  const Float alpha = 2.0f * kInvPi * acos(cos_alpha), beta = 2.0f * kInvPi * acos(cos_beta);
  const Float sines = sqrt((square(wo.x) + square(wo.y)) * (square(wi.x) + square(wi.y)));
  const Float cos_phi = select(sines > 0.0f, (wo.x * wi.x + wo.y * wi.y) / sines, 1.0f);

  const Float spread = variance / (variance + 0.09f);
  const Float c1 = 1.0f - 0.5f * variance / (variance + 0.33f);
  const Float c2 = 0.45f * spread * (sin_alpha - only(cos_phi < 0.0f, beta * square(beta)));
  const Float c3 = 0.125f * spread * square(alpha * beta);
  const Float tan_mean = (sin_alpha + sin_beta) / (cos_alpha + cos_beta);
  const Float once =
      c1 + cos_phi * c2 * sin_beta / cos_beta + (1.0f - abs(cos_phi)) * c3 * tan_mean;
  const Float twice = 0.17f * variance / (variance + 0.13f) * (1.0f - cos_phi * square(beta));

  const Float pdf = wi.z * kInvPi;
  const Color value = max(bsdf.albedo * (bsdf.albedo * twice + once), Color::all(0.0f));
  return one_lobe(Mask::filled(true), both_above(wo, wi), value * pdf, pdf);
}

inline constexpr BsdfModel kLambert{evaluate_lambert, sample_diffuse};
DELRAY_MODEL(lambert, kLambert, kPlain);
inline constexpr BsdfModel kOrenNayar{evaluate_oren_nayar, sample_diffuse};
DELRAY_MODEL(oren_nayar, kOrenNayar, kPlain);

}  // namespace delray::DELRAY_ISA
