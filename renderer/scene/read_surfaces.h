#pragma once

#include <map>
#include <vector>

#include "scene/read_materials.h"

namespace delray {

// Reads what primitives look like into the scene's surfaces.
class SurfaceReader {
 public:
  SurfaceReader(MaterialReader& materials, Assets& assets, Report& report, Scene& scene)
      : materials_(materials), assets_(assets), report_(report), scene_(scene) {}

  // These two leave the surface as it is where the keys are absent.
  void read_emission(const Value& emission, Surface& surface);
  void read_media(Fields& fields, Surface& surface);

  // Returns its index in the scene.
  int add(const Surface& surface);

  // A surface for each of a mesh's materials. The primitive's "materials" comes first, then its
  // own keys, which `base` holds, then the OBJ file's MTL and vertex colours.
  std::vector<int> read_mesh_surfaces(const Value& primitive, const Mesh& mesh,
                                      const Surface& base);

 private:
  struct Mtl {
    Document document;
    std::vector<Value> looks;
    std::map<size_t, Surface> surfaces;  // those that have been read
  };

  void read_entry(const Value& entry, Surface& surface);
  const Surface& mtl_surface(const Value& file, const Mesh& mesh, size_t material);

  MaterialReader& materials_;
  Assets& assets_;
  Report& report_;
  Scene& scene_;
  std::map<const Mesh*, Mtl> mtls_;
};

}  // namespace delray
