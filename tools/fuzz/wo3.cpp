#include "harness.h"

void delray::fuzz::read(std::string_view bytes) {
  static const auto scene = write("scene.json", R"({"primitives": [
    {"type": "mesh", "file": "mesh.wo3", "smooth": true, "power": 1},
    {"type": "mesh", "file": "mesh.wo3", "smooth": true, "recompute_normals": true,
     "bsdf": [{"type": "lambert"}, {"type": "mirror"}]}]})");
  write("mesh.wo3", bytes);
  load_and_check(scene);
}
