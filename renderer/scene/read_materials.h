#pragma once

#include <vector>

#include "scene/assets.h"
#include "scene/definitions.h"
#include "scene/scene.h"

namespace delray {

// Reads bsdfs and media into the scene as they are used, and returns their indices there.
class MaterialReader {
 public:
  MaterialReader(Fields& root, Scene& scene, Assets& assets);
  MaterialReader(const MaterialReader&) = delete;
  MaterialReader& operator=(const MaterialReader&) = delete;

  // White Lambert for an empty value.
  int material(const Value& reference);
  int medium(const Value& reference) { return media_.resolve(reference); }

  // Looks for mistakes in those that nothing uses, and leaves the scene as it was. Call it last.
  void check_unused(Report& report);

 private:
  struct Makeup {
    int parts = 1;
    bool has_coat = false;
  };

  int read_bsdf(Fields fields);
  int read_medium(Fields fields);
  void read_parameters(Fields& fields, Material& material);
  void read_transparency(Fields& fields, Material& material);
  int texture(const Value& value, Texels texels, Range range, float fallback);
  int add(const Material& material);

  Scene& scene_;
  Assets& assets_;
  Definitions bsdfs_, media_;
  std::vector<Makeup> makeups_;  // of the scene's materials
  int white_ = kNone;
};

}  // namespace delray
