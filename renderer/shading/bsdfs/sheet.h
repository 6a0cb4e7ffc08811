#pragma once

// Surfaces that rays, shadow rays too, cross without turning.

#include "shading/bsdfs/fresnel.h"
#include "shading/bsdfs/model.h"

namespace delray {

template <class F>
struct SheetParameters {
  IntOf<F> interference;  // whether the light that its two faces reflect interferes
};

}  // namespace delray

namespace delray::DELRAY_ISA {

struct SheetResponse {
  Color reflected, transmitted;
};

// Two parallel boundaries. Each polarisation passes (1 - R)^2 / (1 + R^2 - 2 R cos(phase)), which
// averages to (1 - R) / (1 + R) without interference.
inline SheetResponse sheet_response(const MaterialTable& table, Int material, Float thickness,
                                    Float cosine) {
  const Optics<Float> optics = optics_of(table, material);
  const Fresnel fresnel = dielectric_fresnel(1.0f / optics.ior, abs(cosine));
  const Float s = fresnel.s, p = fresnel.p;
  Color passed = Color::all(0.5f * ((1.0f - s) / (1.0f + s) + (1.0f - p) / (1.0f + p)));
  const Mask interferes = (parameters_of<SheetParameters>(table, material).interference != 0) &
                          (fresnel.reflectance < 0.9999f);
  if (any(interferes)) {
    // The format's unit of thickness is 500 nm here.
    const Float delay = 4.0f * kPi * 500.0f * thickness * optics.ior * fresnel.cos_t;
    const auto at = [&](float wavelength) {
      const Float beat = 2.0f * (1.0f - cos(delay / wavelength));
      return 0.5f * (square(1.0f - s) / (square(1.0f - s) + s * beat) +
                     square(1.0f - p) / (square(1.0f - p) + p * beat));
    };
    passed = select(interferes, Color{at(650), at(510), at(475)}, passed);
  }
  return {1.0f - passed, passed * layer_transmittance(optics.absorption * thickness, fresnel.cos_t,
                                                      fresnel.cos_t)};
}

inline LobeSample<Float> sample_thinsheet(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                          const Vec& wo, Float pick, const Vec2<Float>&) {
  const SheetResponse sheet = sheet_response(table, bsdf.material, bsdf.roughness, wo.z);
  const Float probability = mean(sheet.transmitted);
  return select(
      pick < probability,
      LobeSample<Float>{-wo, kDeltaLobe | kPassLobe, sheet.transmitted / probability},
      LobeSample<Float>{mirrored(wo), kDeltaLobe, sheet.reflected / (1.0f - probability)});
}

inline LobeSample<Float> sample_forward(const MaterialTable&, const Bsdf<Float>&, const Vec& wo,
                                        Float, const Vec2<Float>&) {
  return {-wo, kDeltaLobe | kPassLobe, Color::all(1.0f)};
}

inline constexpr BsdfModel kThinsheet{nullptr, sample_thinsheet};
DELRAY_MODEL(thinsheet, kThinsheet, kSheet | kSeeThrough);
inline constexpr BsdfModel kForward{nullptr, sample_forward};
DELRAY_MODEL(forward, kForward, kSeeThrough);

}  // namespace delray::DELRAY_ISA
