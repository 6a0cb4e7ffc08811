#pragma once

// The scattering models. The build lists them from the DELRAY_MODEL lines in bsdfs/.

#include <array>
#include <string_view>
#include <type_traits>

#include "model_list.h"

namespace delray {

// How the tracer must treat a model.
enum MaterialTrait : unsigned {
  kPlain = 0,
  kMetal = 1,       // its parameters are a MetalIndex
  kRefractive = 2,  // light comes from both sides
  kSheet = 4,       // how much light passes straight on is its sheet_response
  kSeeThrough = 8,  // rays can pass straight on
};

// Announces a model: its MaterialKind, its BsdfModel and its traits. It must be a line of its own.
#define DELRAY_MODEL(kind, model, traits) \
  static_assert(std::is_same_v<decltype(model), const BsdfModel>)

// The last two are made of other materials.
#define DELRAY_NAME(name, ...) name,
enum class MaterialKind { DELRAY_MODELS(DELRAY_NAME) smooth_coat, mixed };
#undef DELRAY_NAME

struct MaterialType {
  std::string_view name;
  unsigned traits = kPlain;

  constexpr bool is(MaterialTrait trait) const { return (traits & trait) != 0; }
};

// In the order of MaterialKind.
#define DELRAY_TYPE(name, model, traits) MaterialType{#name, traits},
inline constexpr std::array kMaterialTypes = {
    DELRAY_MODELS(DELRAY_TYPE) MaterialType{"smooth_coat"}, MaterialType{"mixed"}};
#undef DELRAY_TYPE

constexpr const MaterialType& type_of(MaterialKind kind) { return kMaterialTypes[size_t(kind)]; }

}  // namespace delray
