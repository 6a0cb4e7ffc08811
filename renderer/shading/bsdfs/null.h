#pragma once

// Absorbs everything. It counts as rough, so that offset paths reconnect to the lights made of it.

#include "shading/bsdfs/model.h"

namespace delray::DELRAY_ISA {

inline BsdfValue<Float> evaluate_null(const MaterialTable&, const Bsdf<Float>&, const Vec&,
                                      const Vec&) {
  return one_lobe(Mask::filled(true), Mask::filled(false), Color::all(0.0f), 0.0f);
}

inline LobeSample<Float> sample_null(const MaterialTable&, const Bsdf<Float>&, const Vec& wo, Float,
                                     const Vec2<Float>&) {
  return spread_sample(Mask::filled(true), Mask::filled(false), wo);
}

inline constexpr BsdfModel kNull{evaluate_null, sample_null};
DELRAY_MODEL(null, kNull, kPlain);

}  // namespace delray::DELRAY_ISA
