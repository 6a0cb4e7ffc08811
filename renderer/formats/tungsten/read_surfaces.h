#pragma once

#include <map>
#include <vector>

#include "formats/tungsten/read_materials.h"

namespace delray {

// Reads what primitives look like into the scene's surfaces.
class SurfaceReader {
 public:
  SurfaceReader(MaterialReader& materials, SceneBuilder& builder, FileFinder& finder)
      : materials_(materials), builder_(builder), finder_(finder) {}

  // These two leave the surface as it is where the keys are absent.
  void read_emission(const Value& emission, Surface& surface);
  void read_media(Fields& fields, Surface& surface);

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
  SceneBuilder& builder_;
  FileFinder& finder_;
  std::map<const Mesh*, Mtl> mtls_;
};

}  // namespace delray
