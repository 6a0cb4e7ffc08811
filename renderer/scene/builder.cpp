#include "scene/builder.h"

#include <algorithm>

#include "scene/limits.h"

namespace delray {
namespace {

template <class Item>
int append(std::vector<Item>& items, Item item) {
  items.push_back(std::move(item));
  return int(items.size()) - 1;
}

// Each may also be kNone.
void require_indices(const char* what, size_t count, std::initializer_list<int> indices) {
  for (const int index : indices) {
    if (index == kNone || size_t(index) < count) continue;
    throw Error("the scene names {} {}, but has {}", what, index, count);
  }
}

// A reader's own mistakes, which have no place in a file.
void check_indices(const Blueprint& scene) {
  const size_t textures = scene.textures.size();
  for (const Material& m : scene.materials) {
    require_indices("texture", textures, {m.albedo, m.roughness, m.bump, m.ratio});
  }
  for (const Surface& surface : scene.surfaces) {
    if (surface.object == kNone || surface.material == kNone) {
      throw Error("a surface needs an object and a material");
    }
    require_indices("object", scene.object_names.size(), {surface.object});
    require_indices("material", scene.materials.size(), {surface.material});
    require_indices("texture", textures, {surface.emission});
    require_indices("medium", scene.media.size(), {surface.interior, surface.exterior});
  }
  for (const Placement& mesh : scene.meshes) {
    if (!mesh.mesh || mesh.surfaces.empty() || std::ranges::contains(mesh.surfaces, kNone)) {
      throw Error("a placement needs a mesh and a surface");
    }
    for (const int surface : mesh.surfaces)
      require_indices("surface", scene.surfaces.size(), {surface});
    require_indices("texture", textures, {mesh.power});
  }
}

}  // namespace

int SceneBuilder::add_texture(Texture texture) {
  return append(blueprint_.textures, std::move(texture));
}

int SceneBuilder::add_material(const Material& material, const Place& place) {
  const bool is_coat = material.kind == MaterialKind::smooth_coat;
  Makeup makeup{1, is_coat};
  for (const int part : {material.first, material.second}) {
    if (part == kNone) continue;
    const Makeup& of_part = makeups_.at(part);
    if (is_coat && of_part.has_coat && !report.unused_part) {
      report.problem(place, "a smooth_coat over another smooth_coat is not supported");
    }
    makeup.parts += of_part.parts;
    makeup.has_coat |= of_part.has_coat;
  }
  if (makeup.parts > limits::kMaterialParts) {
    report.problem(place,
                   fmt::format("made of more than the limit of {} bsdfs", limits::kMaterialParts));
    return kNone;
  }
  makeups_.push_back(makeup);
  return append(blueprint_.materials, material);
}

int SceneBuilder::add_medium(Vec3f absorption) { return append(blueprint_.media, absorption); }

int SceneBuilder::add_object(std::string name) {
  return append(blueprint_.object_names, std::move(name));
}

int SceneBuilder::add_surface(const Surface& surface) {
  return append(blueprint_.surfaces, surface);
}

int SceneBuilder::add_mesh(Placement placement) {
  return append(blueprint_.meshes, std::move(placement));
}

void SceneBuilder::add_sphere(const Place& place, const Transform& axes, double radius,
                              const Surface& surface) {
  add_round({place, axes, radius, kNone}, surface, blueprint_.spheres);
}

void SceneBuilder::add_disk(const Place& place, const Transform& axes, double radius,
                            const Surface& surface) {
  add_round({place, axes, radius, kNone}, surface, blueprint_.disks);
}

void SceneBuilder::add_round(RoundPlacement round, const Surface& surface,
                             std::vector<RoundPlacement>& shapes) {
  constexpr double kLeastRadius = 1 / (limits::kMagnitude * limits::kMagnitude);
  if (round.radius < kLeastRadius)
    return report.note(round.place, "it has no area, and is left out");
  round.surface = add_surface(surface);
  shapes.push_back(std::move(round));
}

void SceneBuilder::add_sky(const Sky& sky) {
  blueprint_.textures.at(sky.emission).clamp_v = true;  // the poles are not neighbours
  blueprint_.skies.push_back(sky);
}

void SceneBuilder::spread(int texture, double measure, const Place& place) {
  spread_power(blueprint_.textures.at(texture), measure, place, report);
}

void SceneBuilder::check_unused(const std::function<void()>& read) {
  const size_t materials = blueprint_.materials.size(), textures = blueprint_.textures.size();
  const size_t media = blueprint_.media.size();
  report.unused_part = true;
  read();
  report.unused_part = false;
  blueprint_.materials.resize(materials);
  makeups_.resize(materials);
  blueprint_.textures.resize(textures);
  blueprint_.media.resize(media);
}

Blueprint SceneBuilder::finish() {
  assets.load();
  // After a problem, indices may be stand-ins.
  if (report.clean()) check_indices(blueprint_);
  return std::move(blueprint_);
}

}  // namespace delray
