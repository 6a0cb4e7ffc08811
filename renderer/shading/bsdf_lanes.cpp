#include "all_bsdfs.h"
#include "shading/bsdf.h"

namespace delray::DELRAY_ISA {
namespace {

#define DELRAY_ROW(name, model, traits) model,
constexpr std::array kModels = {DELRAY_MODELS(DELRAY_ROW)};
#undef DELRAY_ROW

DELRAY_INLINE Mask is(Int kind, MaterialKind which) { return kind == int(which); }

// The lanes whose kind passes test(index), which the compiler can work out.
template <class Test>
DELRAY_INLINE Mask is_any(Int kind, Test test) {
  Mask found = Mask::filled(false);
#pragma GCC unroll 32
  for (size_t i = 0; i < kModels.size(); ++i) {
    if (test(i)) found |= kind == int(i);
  }
  return found;
}

DELRAY_INLINE Mask is(Int kind, MaterialTrait trait) {
  return is_any(kind, [=](size_t i) { return kMaterialTypes[i].is(trait); });
}

// Runs `body` once for each model among the lanes. Sorting by kind makes that once, mostly.
template <class Body>
DELRAY_INLINE auto by_model(Int kind, Body body) {
  const auto kinds = kind.values();
  auto result = body(kModels[kinds[0]]);
  for (unsigned left = bits_of(kind != kinds[0]); left != 0;) {
    const int next = kinds[std::countr_zero(left)];
    result = select(kind == next, body(kModels[next]), result);
    left &= bits_of(kind != next);
  }
  return result;
}

BsdfValue<Float> evaluate_uncoated(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                   const Vec& wo, const Vec& wi) {
  BsdfValue<Float> value = by_model(bsdf.kind, [&](const BsdfModel& model) {
    return model.evaluate != nullptr ? model.evaluate(table, bsdf, wo, wi) : zeros<BsdfValue>();
  });
  value.rough *= bsdf.tint;
  value.sharp *= bsdf.tint;
  return value;
}

LobeSample<Float> sample_uncoated(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                  const Vec& wo, Float pick, const Vec2<Float>& u) {
  LobeSample<Float> lobe = by_model(
      bsdf.kind, [&](const BsdfModel& model) { return model.sample(table, bsdf, wo, pick, u); });
  lobe.weight *= bsdf.tint;
  return lobe;
}

Coat coat_of(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo) {
  return {optics_of(table, max(bsdf.coat, 0)), wo};
}

BsdfValue<Float> evaluate_unfolded(const MaterialTable& table, const Bsdf<Float>& bsdf,
                                   const Vec& wo, const Vec& wi) {
  const auto beneath = [&](const Vec& out, const Vec& in) {
    return evaluate_uncoated(table, bsdf, out, in);
  };
  BsdfValue<Float> value = beneath(wo, wi);
  if (const Mask coated = bsdf.coat != kNone; any(coated)) {
    value = select(coated, coat_of(table, bsdf, wo).evaluate(wi, beneath), value);
  }
  return value;
}

// Inside glass, folding could keep a path creeping along the wall for ever. So a reflection that
// goes through the true surface leaves there, as it would by the far slope of a real bump.
struct Escape {
  Escape(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo, const Fold& fold)
      : boundary(optics_of(table, bsdf.material), bsdf, wo),
        possible(fold.active & is(bsdf.kind, kRefractive) & (bsdf.coat == kNone) &
                 boundary.refracts & (boundary.eta > 1.0f)) {}

  // For a direction that misleads.
  Mask takes(const Vec& wi) const { return possible & (wi.z * boundary.side > 0.0f); }
  // As for refracted radiance.
  Float gain(Mask taken) const { return select(taken, square(boundary.eta), 1.0f); }

  Boundary boundary;
  Mask possible;
};

}  // namespace

Bsdf<Float> bsdf_at(const MaterialTable& table, Int material, const Vec2<Float>& uv, Float pick) {
  Int coat = kNone;
  Color tint = Color::all(1.0f), coat_tint = tint;
  for (;;) {
    const Composition<Float> composition = load(table.compositions.data(), material);
    const Mask mixed = is(composition.kind, MaterialKind::mixed);
    const Mask coated = is(composition.kind, MaterialKind::smooth_coat);
    const Mask done = Mask::filled(!any(mixed | coated));
    const Color albedo = color_at(table.textures, composition.albedo, uv, mixed | done);
    const Float scalar = color_at(table.textures, composition.scalar, uv, mixed | done).x;
    if (any(done)) return {composition.kind, material, coat, scalar, 1.0f, albedo, tint, coat_tint};

    coat = select(coated, material, coat);
    coat_tint = select(coated, tint, coat_tint);
    tint = select(mixed, tint * albedo, tint);
    Float rest = pick;
    const Mask first = choose(rest, clamp(scalar, 0.0f, 1.0f));
    pick = select(mixed, rest, pick);
    material = select(coated | (mixed & first), composition.first,
                      select(mixed, composition.second, material));
  }
}

Color see_through_fraction(const MaterialTable& table, Int material, const Vec2<Float>& uv,
                           Float cosine, Mask active) {
  const Composition<Float> composition = load(table.compositions.data(), material);
  active &= composition.see_through != 0;
  Color fraction = Color::all(only(active, 1.0f));
  if (!any(active)) return fraction;

  const Float scalar = color_at(table.textures, composition.scalar, uv, active).x;
  if (const Mask sheet = active & is(composition.kind, kSheet); any(sheet)) {
    fraction = select(sheet, sheet_response(table, material, scalar, cosine).transmitted, fraction);
  }
  if (const Mask mixed = active & is(composition.kind, MaterialKind::mixed); any(mixed)) {
    const Float ratio = clamp(scalar, 0.0f, 1.0f);
    const Color blend =
        ratio * see_through_fraction(table, max(composition.first, 0), uv, cosine, mixed) +
        (1.0f - ratio) * see_through_fraction(table, max(composition.second, 0), uv, cosine, mixed);
    fraction =
        select(mixed, blend * color_at(table.textures, composition.albedo, uv, mixed), fraction);
  }
  return fraction;
}

BsdfValue<Float> evaluate(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo,
                          const Vec& wi, const Fold& fold) {
  BsdfValue<Float> value = evaluate_unfolded(table, bsdf, wo, wi);
  if (!any(fold.active)) return value;
  const Vec twin = fold.mirror(wi);
  const Escape escape(table, bsdf, wo, fold);
  const Mask escapes = fold.misleads(wi) & escape.takes(wi);
  const Mask stays = escapes | (!fold.misleads(wi));
  const Mask arrives = fold.misleads(twin) & (!escape.takes(twin));
  const BsdfValue<Float> folded =
      any(arrives) ? only(arrives, evaluate_unfolded(table, bsdf, wo, twin)) : zeros<BsdfValue>();
  const BsdfValue<Float> own = only(stays, value);
  const Float gain = escape.gain(escapes);
  return {own.rough * gain + folded.rough, own.sharp * gain + folded.sharp,
          own.rough_pdf + folded.rough_pdf, own.sharp_pdf + folded.sharp_pdf,
          value.rough_probability};
}

BsdfSample sample(const MaterialTable& table, const Bsdf<Float>& bsdf, const Vec& wo, Float pick,
                  const Vec2<Float>& u, const Fold& fold) {
  const auto beneath = [&](const Vec& out, Float rest) {
    return sample_uncoated(table, bsdf, out, rest, u);
  };
  LobeSample<Float> lobe = beneath(wo, pick);
  if (const Mask coated = bsdf.coat != kNone; any(coated)) {
    lobe = select(coated, coat_of(table, bsdf, wo).sample(bsdf.coat_tint, pick, beneath), lobe);
  }
  if (any(fold.active)) {
    const Mask misleads = fold.misleads(lobe.wi);
    const Escape escape(table, bsdf, wo, fold);
    const Mask escapes = misleads & escape.takes(lobe.wi);
    lobe.wi = select(misleads & (!escapes), fold.mirror(lobe.wi), lobe.wi);
    lobe.weight = lobe.weight * escape.gain(escapes);
  }
  const BsdfValue<Float> value = evaluate(table, bsdf, wo, lobe.wi, fold);
  const Mask rough = has(lobe.flags, kRoughLobe), delta = has(lobe.flags, kDeltaLobe);
  const Float lobe_pdf = select(rough, value.rough_pdf, value.sharp_pdf);
  const Color spread = select(rough, value.rough, value.sharp) * (1.0f / lobe_pdf);
  return {lobe.wi,
          lobe.flags,
          select(delta, lobe.weight, only(is_lit(lobe.weight) & (lobe_pdf > 1e-20f), spread)),
          lobe_pdf,
          only(!delta, value.pdf()),
          value.rough_probability};
}

Mask is_specular(const Bsdf<Float>& bsdf) {
  return is_any(bsdf.kind, [](size_t i) { return kModels[i].evaluate == nullptr; });
}

Mask is_lit_from_behind(const Bsdf<Float>& bsdf) { return is(bsdf.kind, kRefractive); }

Mask is_clear(const Bsdf<Float>& bsdf) {
  return is(bsdf.kind, kRefractive) | is(bsdf.kind, kSheet);
}

Color guide_albedo(const MaterialTable& table, const Bsdf<Float>& bsdf) {
  const Color albedo = bsdf.albedo * bsdf.tint;
  const Mask metal = is(bsdf.kind, kMetal);
  if (!any(metal)) return albedo;
  return select(metal, albedo * metal_reflectance(table, bsdf.material, 1.0f), albedo);
}

}  // namespace delray::DELRAY_ISA
