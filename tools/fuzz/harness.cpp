#include "harness.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "formats/load.h"
#include "frame/image_output.h"
#include "image/image_file.h"
#include "scene/units.h"
#include "shading/bsdfs/conductor.h"

namespace delray::fuzz {
namespace {

namespace fs = std::filesystem;

struct Folder {
  fs::path path = fs::temp_directory_path() / fmt::format("delray-fuzz-{}", getpid());

  Folder() {
    fs::create_directory(path);
    std::ofstream(path / "mesh.obj") << "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 1\n"
                                        "usemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1 3 4\n";
    Image image(2, 2, 4);
    for (int c = 0; c < 4; ++c) image.at(c, c % 2, c / 2) = 1;
    write_image(path / "image.pfm", image);
    write_png(path / "image.png", image);
  }
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

void require(bool holds) {
  if (!holds) std::abort();
}

void require_finite(std::initializer_list<Vec3f> vectors) {
  for (const Vec3f v : vectors) {
    require(std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z));
  }
}

// Also takes kNone.
void require_below(size_t count, std::initializer_list<int> indices) {
  for (const int index : indices) require(index >= kNone && index < int(count));
}

void check_looks(const Scene& scene) {
  for (const Texture& texture : scene.textures) {
    const Vec2f uv{0.3f, -7.5f}, slopes = bump_slopes(texture, uv);
    require_finite({texture.color, texture.off_color, {slopes.x, slopes.y, 0}});
    require(!std::isnan(mean(look_up(texture, uv))));
  }
  for (size_t i = 0; i < scene.materials.size(); ++i) {
    const Material& m = scene.materials[i];
    require_below(scene.textures.size(), {m.albedo, m.roughness, m.bump, m.ratio});
    require_below(i, {m.first, m.second});
    require_finite({m.absorption});
    if (!type_of(m.kind).is(kMetal)) continue;
    const auto [eta, k] = m.parameters.as<MetalIndex>();
    require_finite({eta, k});
  }
  for (const Vec3f absorption : scene.media) require_finite({absorption});
  for (const Surface& surface : scene.surfaces) {
    require(surface.material != kNone);
    require_below(scene.materials.size(), {surface.material});
    require_below(scene.textures.size(), {surface.emission});
    require_below(scene.media.size(), {surface.interior, surface.exterior});
  }
}

void check_shapes(const Scene& scene) {
  for (const auto& vertex : scene.vertices) {
    require_finite({vertex.position, vertex.normal, {vertex.uv.x, vertex.uv.y, 0}});
  }
  for (const Triangle& triangle : scene.triangles) {
    for (const size_t vertex : triangle.vertices) require(vertex < scene.vertices.size());
    require(size_t(triangle.surface) < scene.surfaces.size());
  }
  for (const auto* shapes : {&scene.spheres, &scene.disks}) {
    for (const RoundShape& shape : *shapes) {
      require_finite({shape.center, shape.x_axis, shape.y_axis, shape.z_axis * shape.radius});
      require(size_t(shape.surface) < scene.surfaces.size());
    }
  }
  for (const PointLight& point : scene.points) require_finite({point.position, point.intensity});
}

void check_shot(const Scene& scene, const Shot& shot) {
  const Camera c = camera_in(scene, shot);
  require_finite({c.right, c.up, c.forward, {c.tan_half_fov, c.aperture_radius, c.focus_distance}});
  require_finite({c.position, shot.medium.value_or(Vec3f{})});
}

}  // namespace

fs::path write(const std::string& name, std::string_view bytes) {
  static const Folder folder;
  std::ofstream(folder.path / name, std::ios::binary) << bytes;
  return folder.path / name;
}

bool reaches_outside(std::string_view text) {
  const auto leads_out = [](char first, char second) {
    const bool starts_name = first <= ' ' || first == '"';
    return (starts_name && (second == '/' || second == '\\')) || (first == '.' && second == '.') ||
           (first == '\\' && second == 'u');
  };
  return std::ranges::adjacent_find(text, leads_out) != text.end();
}

void load_and_check(const fs::path& path) {
  const Setup setup = load_scene({path}, {}, [](const std::string&) {});
  check_looks(setup.scene);
  check_shapes(setup.scene);
  check_shot(setup.scene, setup.shot);
}

}  // namespace delray::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    delray::fuzz::read({reinterpret_cast<const char*>(data), size});
  } catch (const delray::Error&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
