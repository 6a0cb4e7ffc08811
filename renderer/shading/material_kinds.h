#pragma once

// The table of scattering models.

#include <array>
#include <string_view>

namespace delray {

// Which keys a material has in a scene, and how the tracer must treat it.
enum MaterialTrait : unsigned {
  kPlain = 0,
  kRough = 1,        // roughness
  kFaceted = 2,      // distribution
  kMetal = 4,        // material, or eta and k
  kRefractive = 8,   // ior, enable_refraction; light comes from both sides
  kLayered = 16,     // ior, sigma_a, thickness
  kSheet = 32,       // ior, sigma_a, thickness, enable_interference
  kSeeThrough = 64,  // rays can pass straight on
};

// The type's name in scenes, its BsdfModel in bsdfs/, its traits, and its default roughness.
// clang-format off
#define DELRAY_MODELS(X)                                                        \
  X(lambert,          kLambert,         kPlain,                          0)     \
  X(oren_nayar,       kOrenNayar,       kRough,                          1)     \
  X(mirror,           kMirror,          kPlain,                          0)     \
  X(conductor,        kConductor,       kMetal,                          0)     \
  X(rough_conductor,  kRoughConductor,  kMetal | kRough | kFaceted,      0.1f)  \
  X(dielectric,       kDielectric,      kRefractive,                     0)     \
  X(rough_dielectric, kRoughDielectric, kRefractive | kRough | kFaceted, 0.1f)  \
  X(plastic,          kPlastic,         kLayered,                        0)     \
  X(rough_plastic,    kRoughPlastic,    kLayered | kRough | kFaceted,    0.02f) \
  X(thinsheet,        kThinsheet,       kSheet | kSeeThrough,            0)     \
  X(forward,          kForward,         kSeeThrough,                     0)     \
  X(null,             kNull,            kPlain,                          0)
// clang-format on

// The last two are made of other materials.
#define DELRAY_NAME(name, ...) name,
enum class MaterialKind { DELRAY_MODELS(DELRAY_NAME) smooth_coat, mixed };
#undef DELRAY_NAME

struct MaterialType {
  std::string_view name;
  unsigned traits = kPlain;
  float roughness = 0;

  constexpr bool is(MaterialTrait trait) const { return (traits & trait) != 0; }
};

// In the order of MaterialKind.
#define DELRAY_TYPE(name, model, traits, roughness) MaterialType{#name, traits, roughness},
inline constexpr std::array kMaterialTypes = {
    DELRAY_MODELS(DELRAY_TYPE) MaterialType{"smooth_coat"}, MaterialType{"mixed"}};
#undef DELRAY_TYPE

constexpr const MaterialType& type_of(MaterialKind kind) { return kMaterialTypes[size_t(kind)]; }

}  // namespace delray
