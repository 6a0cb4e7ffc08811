#pragma once

// Reflectance of unpolarised light. Cosines are not negative.

#include "core/records.h"

namespace delray::DELRAY_ISA {

struct Fresnel {
  Float reflectance;
  Float cos_t;  // of the refracted ray; 0 under total reflection
  Float s, p;   // the two polarisations' reflectances
};

// `eta` is the near side's index over the far side's.
DELRAY_INLINE Fresnel dielectric_fresnel(Float eta, Float cosine) {
  const Float cos_t = safe_sqrt(1.0f - square(eta) * (1.0f - square(cosine)));
  const Mask total = cos_t <= 0.0f;
  const Float s = select(total, 1.0f, square((eta * cosine - cos_t) / (eta * cosine + cos_t)));
  const Float p = select(total, 1.0f, square((eta * cos_t - cosine) / (eta * cos_t + cosine)));
  return {0.5f * (s + p), cos_t, s, p};
}

DELRAY_INLINE Float conductor_fresnel(Float eta, Float k, Float cosine) {
  const Float cos2 = square(cosine);
  const Float sin2 = max(1.0f - cos2, 0.0f);
  // a + ib is the square root of (eta + ik)^2 - sin^2.
  const Float real = square(eta) - square(k) - sin2;
  const Float modulus = sqrt(square(real) + square(2.0f * eta * k));
  const Float cross_term = 2.0f * cosine * safe_sqrt(0.5f * (modulus + real));
  const Float s_sum = modulus + cos2 + 1e-20f;
  const Float p_sum = cos2 * modulus + square(sin2) + 1e-20f;
  const Float s = (s_sum - cross_term) / (s_sum + cross_term);
  return 0.5f * s * (1.0f + (p_sum - cross_term * sin2) / (p_sum + cross_term * sin2));
}

inline Color conductor_fresnel(const Color& eta, const Color& k, Float cosine) {
  return {conductor_fresnel(eta.x, k.x, cosine), conductor_fresnel(eta.y, k.y, cosine),
          conductor_fresnel(eta.z, k.z, cosine)};
}

// What survives the way down through an absorbing layer and up again.
DELRAY_INLINE Color layer_transmittance(const Color& absorption, Float cos_down, Float cos_up) {
  const Mask absorbs = is_lit(absorption);
  if (!any(absorbs)) return Color::all(1.0f);
  const Float length = 1.0f / max(cos_down, 1e-6f) + 1.0f / max(cos_up, 1e-6f);
  return select(absorbs, exp(absorption * -length), Color::all(1.0f));
}

}  // namespace delray::DELRAY_ISA
