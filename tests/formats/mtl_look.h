#pragma once

// What a square looks like, given its MTL statements.

#include "support/scene_folder.h"
#include "transport/tracer.h"

namespace delray::test::mtl {

inline const std::string kSquare =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

// The material of a square, and its parts.
class Look {
 public:
  Look(SceneFolder& folder, const std::string& statements) {
    folder.write("m.mtl", "newmtl m\n" + statements + '\n');
    folder.write("mesh.obj", "mtllib m.mtl\nusemtl m\n" + kSquare);
    scene_ = std::make_shared<TestScene>(folder.load_primitives(
        R"({"type": "mesh", "file": "mesh.obj"}, {"type": "infinite_sphere", "emission": 1})"));
    material = material_of(*scene_, 0);
  }

  Look first() const { return part(material.first); }
  Look second() const { return part(material.second); }
  const Texture& texture(int Material::* which) const {
    return scene_->textures.at(material.*which);
  }
  MaterialKind kind() const { return material.kind; }
  Vec3f albedo() const { return average(texture(&Material::albedo)); }
  float roughness() const { return average(texture(&Material::roughness)).x; }
  float ratio() const { return average(texture(&Material::ratio)).x; }
  float opacity() const {
    return kind() == MaterialKind::mixed && second().kind() == MaterialKind::forward ? ratio() : 1;
  }

  Material material;

 private:
  Look part(int index) const {
    Look look = *this;
    look.material = scene_->materials.at(index);
    return look;
  }

  std::shared_ptr<const TestScene> scene_;
};

// A patch of "mesh.obj" round (x, 0), seen head on under a white sky.
inline Frame patch(SceneFolder& folder, double x = 0, const std::string& keys = "") {
  const TestView view(folder.load(fmt::format(
      R"({{"camera": {{"resolution": 4, "fov": 1,
                      "transform": {{"position": [{0}, 0, 3], "look_at": [{0}, 0, 0]}}}},
           "primitives": [{{"type": "infinite_sphere", "emission": 1}},
                          {{"type": "mesh", "file": "mesh.obj"{1}}}]}})",
      x, keys)));
  Tracer tracer(view, {});
  tracer.trace({0, 256});
  return tracer.frame();
}

inline Vec3f mean_of(const Image& patch) {
  Vec3f sum{};
  for (int i = 0; i < 16 * 3; ++i) sum[i / 16] += patch.at(i / 16, i % 4, i / 4 % 4);
  return sum / 16.0f;
}

inline Vec3f seen(SceneFolder& folder, double x = 0, const std::string& keys = "") {
  const Frame frame = patch(folder, x, keys);
  return mean_of(frame.primal) + mean_of(frame.emission);
}

inline auto about(double value) { return Approx(value).margin(0.005); }

}  // namespace delray::test::mtl
