#include <fmt/format.h>

#include <memory>
#include <set>

#include "blur/blur.h"
#include "commands.h"
#include "core/text.h"
#include "formats/load.h"
#include "reconstruct/reconstruct.h"

namespace delray {
namespace {

// Objects, rather than their triangles.
size_t count_area_lights(const Scene& scene) {
  std::vector<bool> used(scene.surfaces.size());
  for (const Triangle& triangle : scene.triangles) used[triangle.surface] = true;
  for (const RoundShape& sphere : scene.spheres) used[sphere.surface] = true;
  for (const RoundShape& disk : scene.disks) used[disk.surface] = true;
  std::set<int> objects;
  for (size_t i = 0; i < used.size(); ++i) {
    if (used[i] && scene.surfaces[i].emission != kNone) objects.insert(scene.surfaces[i].object);
  }
  return objects.size();
}

void print_summary(const Scene& scene, const Shot& shot) {
  std::set<const Bitmap*> bitmaps;
  size_t bytes = 0;
  for (const Texture& texture : scene.textures) {
    for (const Bitmap* bitmap : bitmaps_of(texture)) {
      if (!bitmaps.insert(bitmap).second) continue;
      bytes += bitmap->bytes.size() + bitmap->floats.size() * sizeof(float);
    }
  }
  const Camera& camera = shot.camera;
  fmt::print("camera     {}x{}, {}\n", camera.width, camera.height,
             camera.aperture_radius > 0 ? "thin lens" : "pinhole");
  fmt::print("sampling   {} spp, up to {} bounces\n", shot.defaults.spp, scene.paths.max_bounces);
  fmt::print("objects    {}\n", scene.object_names.size());
  fmt::print("geometry   {} triangles, {} spheres, {} disks\n", scene.triangles.size(),
             scene.spheres.size(), scene.disks.size());
  if (!scene.instances.empty()) {
    int64_t shown = 0;
    for (const Instance<float>& instance : scene.instances) shown += instance.triangle_count;
    fmt::print("instances  {}, which show {} triangles\n", scene.instances.size(), shown);
  }
  fmt::print("materials  {}\n", scene.materials.size());
  fmt::print("bitmaps    {}, {:.1f} MB\n", bitmaps.size(), double(bytes) / 1e6);
  fmt::print("lights     {} area, {} point, {} sky, {} sun\n", count_area_lights(scene),
             scene.points.size(), scene.skies.size(), scene.suns.size());
  fmt::print("hash       {}\n", shot.hash);
}

}  // namespace

Work declare_check(CLI::App& app) {
  struct Options {
    std::string scene;
    std::vector<std::string> overrides;
  };
  const auto options = std::make_shared<Options>();
  app.add_option("scene", options->scene, "A JSON scene or an OBJ model")->required();
  app.add_option("--set", options->overrides, "Change a value, as in camera.fov=40 (may repeat)")
      ->allow_extra_args(false);
  return [options] {
    const auto folder = std::filesystem::path(options->scene).parent_path();
    const SettingChecks checks{.reconstruct = parse_reconstruction,
                               .blur = [&](const std::string& spec) {
                                 if (lower_case(spec) != "none") parse_blur(spec, folder);
                               }};
    const Setup setup = load_scene({options->scene}, options->overrides, print_message, checks);
    fmt::print("{}: no problems\n", options->scene);
    print_summary(setup.scene, setup.shot);
    return 0;
  };
}

}  // namespace delray
