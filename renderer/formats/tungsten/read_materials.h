#pragma once

#include "formats/tungsten/definitions.h"
#include "scene/builder.h"

namespace delray {

// Reads bsdfs and media into the scene as they are used, and returns their indices there.
class MaterialReader {
 public:
  MaterialReader(Fields& root, SceneBuilder& builder);
  MaterialReader(const MaterialReader&) = delete;
  MaterialReader& operator=(const MaterialReader&) = delete;

  // White Lambert for an empty value.
  int material(const Value& reference);
  int medium(const Value& reference) { return media_.resolve(reference); }
  // A scalar texture; a constant of `fallback` for an empty value.
  int texture(const Value& value, Texels texels, Range range, float fallback);
  // For a part of a material that the scene does not spell out.
  int add(const Material& material) { return builder_.add_material(material, {}); }

  // Looks for mistakes in those that nothing uses, and leaves the scene as it was. Call it last.
  void check_unused();

 private:
  int read_bsdf(Fields fields);

  SceneBuilder& builder_;
  Definitions bsdfs_, media_;
  int white_ = kNone;
};

}  // namespace delray
