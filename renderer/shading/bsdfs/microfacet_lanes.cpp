#include "shading/bsdfs/microfacet.h"
#include "shading/directions.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr float kInvSqrtPi = std::numbers::inv_sqrtpi_v<float>;

DELRAY_INLINE Float sine_squared(const Vec& w) { return square(w.x) + square(w.y); }

// Twice the visible fraction of unit Beckmann slopes below x, times cos(theta), and its derivative.
struct SlopeIntegral {
  Float value, derivative;
};

DELRAY_INLINE SlopeIntegral visible_slopes_below(Float x, Float cosine, Float sine) {
  const Float bell = exp(-square(x));
  // Abramowitz and Stegun 7.1.26.
  const Float t = 1.0f / (1.0f + 0.3275911f * abs(x));
  const Float tail =
      bell * t *
      (0.254829592f +
       t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
  return {cosine * select(x < 0.0f, tail, 2.0f - tail) + sine * kInvSqrtPi * bell,
          2.0f * kInvSqrtPi * (cosine - sine * x) * bell};
}

// The integral is log-concave, so Newton's method on its logarithm closes in from below.
Float sample_visible_slope(Float u, Float cosine, Float sine, Mask active) {
  const Float steepest = min(cosine / max(sine, 1e-6f), 4.0f);
  const Float target =
      clamp(u, 1e-7f, 0.9999995f) * visible_slopes_below(steepest, cosine, sine).value;
  Float x = min(steepest - 0.7f, 0.0f);
  for (int step = 0; step < 20 && any(active); ++step) {
    const SlopeIntegral at = visible_slopes_below(x, cosine, sine);
    const Float excess = log(at.value / target);
    const Float next = clamp(x - excess * at.value / max(at.derivative, 1e-12f), -5.0f, steepest);
    x = select(active, next, x);
    active &= abs(excess) > 1e-4f * min(10.0f * (1.0f - u) + 0.005f, 1.0f);
  }
  return x;
}

// Both samplers work at unit roughness, and return a normal of any length.
Vec sample_beckmann(const Vec& wo, const Vec2<Float>& u, Mask active) {
  const Float sine = sqrt(sine_squared(wo));
  const Float along = sample_visible_slope(u.x, wo.z, sine, active);
  const Float across = sample_visible_slope(u.y, 1.0f, 0.0f, active);
  const Mask tilted = sine > 1e-6f;
  const Float cos_phi = select(tilted, wo.x / sine, 1.0f), sin_phi = only(tilted, wo.y / sine);
  return {sin_phi * across - cos_phi * along, -sin_phi * along - cos_phi * across, 1.0f};
}

// Dupuy and Benyoub 2023.
DELRAY_INLINE Vec sample_ggx(const Vec& wo, const Vec2<Float>& u) {
  return square_to_cone(u, 1.0f + wo.z) + wo;
}

// Walter's fit, which is what the scene format means by Beckmann masking.
DELRAY_INLINE Float fitted_masking(Float alpha, const Vec& w) {
  const Float a = abs(w.z) / (alpha * sqrt(sine_squared(w)));
  return select(a < 1.6f, a * (3.535f + 2.181f * a) / (1.0f + a * (2.276f + 2.577f * a)), 1.0f);
}

}  // namespace

Microfacets::Terms Microfacets::terms(const Vec& wo, const Vec& wi, const Vec& m) const {
  const Float alpha2 = square(alpha);
  Terms result{0.0f, 0.0f};
  if (!all(beckmann)) {
    const auto stretched = [&](const Vec& w) {
      return abs(w.z) + sqrt(square(w.z) + alpha2 * sine_squared(w));
    };
    result.pdf =
        2.0f * kInvPi * alpha2 / (square(sine_squared(m) + alpha2 * square(m.z)) * stretched(wo));
    result.value = result.pdf * 2.0f * abs(wi.z) / stretched(wi);
  }
  if (any(beckmann)) {
    const Float cos2 = max(square(m.z), 1e-12f);
    const Float density =
        kInvPi * exp(-sine_squared(m) / (alpha2 * cos2)) / (alpha2 * square(cos2));
    const Float sine = max(alpha * sqrt(sine_squared(wo)), 1e-12f);
    const Float seen = 0.5f * visible_slopes_below(min(wo.z / sine, 4.0f), wo.z, sine).value;
    const Float masking = fitted_masking(alpha, wo) * fitted_masking(alpha, wi);
    result.value = select(beckmann, density * masking / wo.z, result.value);
    result.pdf = select(beckmann, density / seen, result.pdf);
  }
  return result;
}

Vec Microfacets::sample(const Vec& wo, const Vec2<Float>& u) const {
  const Vec stretched = normalize(Vec{alpha * wo.x, alpha * wo.y, wo.z});
  Vec m = sample_ggx(stretched, u);
  if (any(beckmann)) m = select(beckmann, sample_beckmann(stretched, u, beckmann), m);
  return normalize(Vec{alpha * m.x, alpha * m.y, max(m.z, 1e-9f)});
}

}  // namespace delray::DELRAY_ISA
