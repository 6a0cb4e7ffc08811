#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scene/load.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace delray::test {

// A scratch folder to load scenes from.
class SceneFolder : public Scratch {
 public:
  Scene load_file(const std::filesystem::path& path,
                  const std::vector<std::string>& overrides = {});
  Scene load(const std::string& json, const std::vector<std::string>& overrides = {});
  // A scene of these primitives, whose camera is at the origin so that nothing moves.
  Scene load_primitives(const std::string& primitives);
  // The text as "mesh.obj", with any more keys for its primitive.
  Scene load_obj(const std::string& obj, const std::string& keys = "");
  // The message that loading fails with; empty if it succeeds.
  std::string problems(const std::string& json, const std::vector<std::string>& overrides = {});

  // Grey, top row first.
  void write_pfm(const std::string& name, int width, const std::vector<float>& values) const;
  // Interleaved values from 0 to 1, top row first.
  void write_picture(const std::string& name, int width, int channels,
                     const std::vector<float>& values, int bits = 8) const;

  std::string notes;  // of the last load, a line each
};

inline bool near(Vec3f a, Vec3f b, float tolerance = 1e-5f) { return length(a - b) <= tolerance; }

Vec3f corner(const Scene& scene, const Triangle& triangle, int which);
// Along its normal, and as long as its area.
Vec3f area_vector(const Scene& scene, const Triangle& triangle);
float total_area(const Scene& scene);
const Material& material_of(const Scene& scene, size_t triangle);
Vec3f emission_of(const Scene& scene, int surface);

}  // namespace delray::test
