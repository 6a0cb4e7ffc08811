#include "scene/blueprint.h"

#include <algorithm>
#include <numbers>

#include "scene/limits.h"
#include "scene/placement.h"
#include "scene/units.h"

namespace delray {
namespace {

Vec3f position_in(const Scene& scene, Vec3d position, const Place& place, Report& report) {
  position -= scene.origin;
  if (!is_in_range(position)) report_too_far(place, report);
  return Vec3f::from(position);
}

RoundShape shape_in(const Scene& scene, const RoundPlacement& round, Report& report) {
  const Transform& axes = round.axes;
  return {position_in(scene, axes.position, round.place, report),
          float(round.radius),
          Vec3f::from(axes.x),
          Vec3f::from(axes.y),
          Vec3f::from(axes.z),
          round.surface};
}

bool has_light(const Scene& scene) {
  const auto shines = [&](const auto& shape) {
    return scene.surfaces[shape.surface].emission != kNone;
  };
  return !scene.points.empty() || !scene.skies.empty() || !scene.suns.empty() ||
         std::ranges::any_of(scene.spheres, shines) || std::ranges::any_of(scene.disks, shines) ||
         std::ranges::any_of(scene.triangles, shines);
}

}  // namespace

bool emits(const Looks& looks, int texture) {
  return texture != kNone && mean(average(looks.textures[texture])) > 0;
}

void spread_power(Texture& texture, double measure, const Place& place, Report& report) {
  for (Vec3f* color : {&texture.color, &texture.off_color}) {
    const Vec3d scaled = measure > 0 ? Vec3d::from(*color) / measure : Vec3d{};
    if (length(scaled) > limits::kRadiance) {
      return report.problem(place, "it is too small for its power");
    }
    *color = Vec3f::from(scaled);
  }
}

Scene assemble(const Blueprint& blueprint, Vec3d origin, Report& report) {
  Scene scene;
  static_cast<Looks&>(scene) = blueprint;
  scene.origin = origin;
  const std::vector<double> areas = place_meshes(blueprint.meshes, scene, report);
  for (size_t i = 0; i < areas.size(); ++i) {
    const Placement& mesh = blueprint.meshes[i];
    if (mesh.power == kNone) continue;
    spread_power(scene.textures[mesh.power], std::numbers::pi * areas[i], mesh.place, report);
  }
  for (const RoundPlacement& sphere : blueprint.spheres) {
    scene.spheres.push_back(shape_in(scene, sphere, report));
  }
  for (const RoundPlacement& disk : blueprint.disks) {
    scene.disks.push_back(shape_in(scene, disk, report));
  }
  for (const auto& [place, position, intensity] : blueprint.points) {
    scene.points.push_back({position_in(scene, position, place, report), intensity});
  }
  for (Surface& surface : scene.surfaces) {
    if (!emits(scene, surface.emission)) surface.emission = kNone;
  }
  if (!report.clean()) return scene;

  if (blueprint.fallback_sky && !has_light(scene)) {
    report.note(*blueprint.fallback_sky, "the scene has no light, so a white sky lights it");
    scene.skies.push_back({int(scene.textures.size()), {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    scene.textures.push_back(constant_texture({1, 1, 1}));
  }
  choose_unit(scene);
  return scene;
}

}  // namespace delray
