#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/load.h"
#include "support/catch.h"
#include "support/scratch.h"
#include "world/view.h"

namespace delray::test {

// A scene with the shot that it was loaded for.
struct TestScene : Scene, Shot {
  TestScene(Setup setup) : Scene(std::move(setup.scene)), Shot(std::move(setup.shot)) {}
};

struct TestView : View {
  explicit TestView(TestScene scene)
      : View(std::make_shared<World>(std::move(static_cast<Scene&>(scene))),
             static_cast<const Shot&>(scene)) {}
};

// A scratch folder to load scenes from.
class SceneFolder : public Scratch {
 public:
  TestScene load_file(const std::filesystem::path& path,
                      const std::vector<std::string>& overrides = {});
  TestScene load(const std::string& json, const std::vector<std::string>& overrides = {});
  // A scene of these primitives, whose camera is at the origin so that nothing moves.
  TestScene load_primitives(const std::string& primitives);
  // The text as "mesh.obj", with any more keys for its primitive.
  TestScene load_obj(const std::string& obj, const std::string& keys = "");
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

Vec3f corner(const TestScene& scene, const Triangle& triangle, int which);
// Along its normal, and as long as its area.
Vec3f area_vector(const TestScene& scene, const Triangle& triangle);
float total_area(const TestScene& scene);
const Material& material_of(const TestScene& scene, size_t triangle);
Vec3f emission_of(const TestScene& scene, int surface);

}  // namespace delray::test
