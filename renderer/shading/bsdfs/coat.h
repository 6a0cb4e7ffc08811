#pragma once

// A smooth clear layer over any other model. Light that the layer reflects back down is lost.

#include "shading/bsdfs/fresnel.h"
#include "shading/bsdfs/model.h"
#include "shading/sampler.h"

namespace delray::DELRAY_ISA {

class Coat {
 public:
  Coat(const Optics<Float>& optics, const Vec& wo)
      : ior_(optics.ior),
        eta_(1.0f / optics.ior),
        absorption_(optics.absorption),
        wo_(wo),
        entry_(dielectric_fresnel(eta_, abs(wo.z))) {
    const Float below = max(optics.mean_transmittance, 0.01f) * (1.0f - entry_.reflectance);
    top_probability_ = entry_.reflectance / (entry_.reflectance + below);
  }

  // `beneath` evaluates the substrate for (wo, wi) inside the layer.
  template <class Beneath>
  BsdfValue<Float> evaluate(const Vec& wi, Beneath beneath) const {
    const Fresnel exit = dielectric_fresnel(eta_, abs(wi.z));
    const BsdfValue<Float> inner = beneath(inside(wo_, entry_), inside(wi, exit));
    const Mask valid = both_above(wo_, wi) & (exit.cos_t > 0.0f);
    // Inner solid angle per outer solid angle.
    const Float squeeze = only(valid, square(eta_) * wi.z / exit.cos_t);
    const Color carried = passage(exit.reflectance, exit.cos_t) * squeeze;
    const Float below = 1.0f - top_probability_;
    return {inner.rough * carried, inner.sharp * carried, inner.rough_pdf * below * squeeze,
            inner.sharp_pdf * below * squeeze, inner.rough_probability * below};
  }

  // `beneath` samples the substrate for (wo, pick) inside the layer.
  template <class Beneath>
  LobeSample<Float> sample(const Color& tint, Float pick, Beneath beneath) const {
    const Mask top = choose(pick, top_probability_);
    LobeSample<Float> below = beneath(inside(wo_, entry_), pick);
    const Fresnel exit = dielectric_fresnel(ior_, abs(below.wi.z));
    const Color carried = passage(exit.reflectance, below.wi.z) / (1.0f - top_probability_);
    below.weight = only(both_above(wo_, below.wi) & (exit.cos_t > 0.0f),
                        select(has(below.flags, kDeltaLobe), below.weight * carried, below.weight));
    below.wi = {below.wi.x * ior_, below.wi.y * ior_, exit.cos_t};
    const Float reflection = only(wo_.z > 0.0f, entry_.reflectance / top_probability_);
    return select(top, LobeSample<Float>{mirrored(wo_), kDeltaLobe, tint * reflection}, below);
  }

 private:
  Vec inside(const Vec& w, const Fresnel& fresnel) const {
    return {w.x * eta_, w.y * eta_, fresnel.cos_t};
  }
  Color passage(Float exit_reflectance, Float cos_up) const {
    return layer_transmittance(absorption_, entry_.cos_t, cos_up) *
           ((1.0f - entry_.reflectance) * (1.0f - exit_reflectance));
  }

  Float ior_, eta_;
  Color absorption_;
  Vec wo_;
  Fresnel entry_;
  Float top_probability_;
};

}  // namespace delray::DELRAY_ISA
