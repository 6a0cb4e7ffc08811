#pragma once

#include <array>
#include <cstring>

#include "core/vector.h"
#include "shading/material_kinds.h"

namespace delray {

// An absent texture, material or medium, wherever one is named by its index in the scene.
inline constexpr int kNone = -1;

// Microfacet lobes of at least this roughness count as rough.
inline constexpr float kRoughThreshold = 0.08f;

enum class Distribution { ggx, beckmann };

// What one model alone needs to know: a record (core/records.h) that its file declares. A reader
// sets it, and the model gets it back with parameters_of. It is all zero until then.
class ModelParameters {
 public:
  static constexpr int kFields = 16;

  ModelParameters() = default;
  template <template <class> class Record>
  ModelParameters(const Record<float>& record) {
    static_assert(sizeof record <= sizeof fields_);
    std::memcpy(fields_.data(), &record, sizeof record);
  }

  template <template <class> class Record>
  Record<float> as() const {
    Record<float> record;
    std::memcpy(static_cast<void*>(&record), fields_.data(), sizeof record);
    return record;
  }

  bool operator==(const ModelParameters&) const = default;

 private:
  std::array<int32_t, kFields> fields_{};
};

// Scalar textures are read from their first channel.
struct Material {
  MaterialKind kind = MaterialKind::lambert;
  int albedo = kNone;     // texture; none is white
  int roughness = kNone;  // texture; a thinsheet's thickness
  int bump = kNone;       // texture; only that of a surface's outermost material counts
  Distribution distribution = Distribution::ggx;
  float ior = 1.5f;
  Vec3f absorption{};  // sigma_a times thickness; a thinsheet's sigma_a alone
  bool refracts = true;
  ModelParameters parameters;

  // Both come earlier in the scene's list than this material. A coat has no coat beneath it.
  int first = kNone;   // a coat's substrate, or what `ratio` weights
  int second = kNone;  // what 1 - `ratio` weights
  int ratio = kNone;   // texture
};

}  // namespace delray
