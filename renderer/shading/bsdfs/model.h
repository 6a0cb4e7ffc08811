#pragma once

// What every scattering model provides.
//
// Directions are unit vectors that point away from the surface, with the shading normal along z:
// `wo` toward the camera and `wi` toward the light. Values include the cosine at wi and carry
// radiance, so refraction scales them by the squared ratio of indices. Densities are per solid
// angle and include the chance of picking the lobe.
//
// Each lobe is rough or sharp. The shift mapping reconnects only between rough lobes.

#include "core/records.h"
#include "shading/material_table.h"

namespace delray {

// The BSDF at one point: one model, perhaps under a coat.
template <class F>
struct Bsdf {
  IntOf<F> kind, material;
  IntOf<F> coat;  // a material, or none
  F roughness;    // a thinsheet's thickness
  F ior_scale;    // what the glass round a glass makes of its index
  Vec3<F> albedo;
  Vec3<F> tint, coat_tint;  // the albedos of enclosing mixtures
};

// Delta lobes are left out.
template <class F>
struct BsdfValue {
  Vec3<F> rough, sharp;
  F rough_pdf, sharp_pdf;
  F rough_probability;  // of picking a rough lobe; it depends on wo alone

  Vec3<F> total() const { return rough + sharp; }
  F pdf() const { return rough_pdf + sharp_pdf; }
};

enum LobeFlag { kRoughLobe = 1, kDeltaLobe = 2, kPassLobe = 4 };

template <class F>
struct LobeSample {
  Vec3<F> wi;
  IntOf<F> flags;  // set even if the sample fails
  // A delta lobe's value over its probability. Other lobes give 1, and get their weight from their
  // value. Zero if the sample fails.
  Vec3<F> weight;
};

namespace DELRAY_ISA {

struct BsdfModel {
  // Null if every lobe is a delta.
  BsdfValue<Float> (*evaluate)(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo,
                               const Vec& wi);
  LobeSample<Float> (*sample)(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo,
                              Float pick, const Vec2<Float>& u);
  // If given, it works out parameters from the others, once for each material.
  void (*prepare)(Material& material) = nullptr;
};

DELRAY_INLINE Optics<Float> optics_of(const MaterialTable& table, Int material) {
  return load(table.optics.data(), material);
}

template <class F>
struct FourFields {
  std::array<F, 4> fields;
};

// Each lane's ModelParameters, as this record.
template <template <class> class Record>
DELRAY_INLINE Record<Float> parameters_of(const MaterialTable& table, Int material) {
  constexpr int kFields = detail::kFields<Record<Float>>;
  const auto* groups = reinterpret_cast<const FourFields<float>*>(table.parameters.data());
  const Int first = material * (ModelParameters::kFields / 4);
  Record<Float> record;
#pragma GCC unroll 4
  for (int start = 0; start < kFields; start += 4) {
    const FourFields<Float> group = load(groups + start / 4, first);
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      if (start + i < kFields) detail::set_field(record, start + i, group.fields[i]);
    }
  }
  return record;
}

DELRAY_INLINE Vec mirrored(const Vec& w) { return {-w.x, -w.y, w.z}; }
DELRAY_INLINE Vec reflected(const Vec& w, const Vec& normal) {
  return 2.0f * dot(w, normal) * normal - w;
}
DELRAY_INLINE Mask both_above(const Vec& wo, const Vec& wi) {
  return (wo.z > 0.0f) & (wi.z > 0.0f);
}

DELRAY_INLINE BsdfValue<Float> one_lobe(Mask rough, Mask valid, const Color& value, Float pdf) {
  return {only(rough & valid, value), only((!rough) & valid, value), only(rough & valid, pdf),
          only((!rough) & valid, pdf), only(rough, 1.0f)};
}

DELRAY_INLINE LobeSample<Float> spread_sample(Mask rough, Mask valid, const Vec& wi) {
  return {wi, flag_if(rough, kRoughLobe), Color::all(only(valid, 1.0f))};
}

}  // namespace DELRAY_ISA
}  // namespace delray
