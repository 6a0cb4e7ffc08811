#include "scene/read_primitives.h"

#include <algorithm>

#include "scene/primitives/primitive.h"

namespace delray {
namespace {

#define DELRAY_NAME(name, type) #name,
constexpr std::string_view kNames[] = {DELRAY_PRIMITIVES(DELRAY_NAME)};
#define DELRAY_TYPE(name, type) &primitives::type,
constexpr std::array kTypes = {DELRAY_PRIMITIVES(DELRAY_TYPE)};

void read_primitive(Fields fields, Vec3d camera, Stage& stage, std::vector<Primitive>& primitives) {
  const auto type = fields.required("type").choice(
      kNames, {"skydome", "curves", "cylinder", "instances", "minecraft_map"});
  if (!type) return;
  Primitive& p = primitives.emplace_back();
  p.value = fields.self();
  p.type = kTypes[*type];
  p.transform = read_transform(fields["transform"]);
  p.transform.position -= camera;
  if (!is_in_range(p.transform.position)) {
    p.value.fail(fmt::format("it lies over {:g} from the camera", limits::kMagnitude));
  }
  p.surface.object = int(stage.scene.object_names.size());
  stage.scene.object_names.push_back(fields["name"].text(p.value.path()));

  const Value power = fields["power"];
  if (power && fields["emission"]) power.note("it takes the place of emission");
  p.is_power = bool(power);
  stage.surfaces.read_emission(power ? power : fields["emission"], p.surface);
  stage.surfaces.read_media(fields, p.surface);
  fields.accept({"emission"});
  fields.accept_retired({"bsdf"});  // of a light without a surface
  p.type->read(fields, p, stage);
  if (const Value bump = p.value.member("bump")) {
    bump.note("it has no effect here; a bump belongs to the bsdf");
  }
  fields.accept_retired({"bump", "bump_strength"});
  fields.finish();
}

}  // namespace

void read_primitives(const Value& list, const Pivots& pivots, Vec3d camera,
                     MaterialReader& materials, Assets& assets, Report& report, Scene& scene) {
  Stage stage{pivots, materials, assets, scene, {materials, assets, report, scene}, {}};
  std::vector<Primitive> primitives;
  for (const Value& item : list.items()) read_primitive(Fields(item), camera, stage, primitives);
  assets.load();
  for (const Primitive& primitive : primitives) {
    if (primitive.type->complete != nullptr) primitive.type->complete(primitive, stage);
  }
  assets.load();
  for (Placement& placement : stage.placements) {
    placement.emits = std::ranges::any_of(
        placement.surfaces, [&](int i) { return stage.emits(scene.surfaces[i].emission); });
  }
  place_meshes(stage.placements, scene);
  for (const Primitive& primitive : primitives) primitive.type->finish(primitive, stage);
  for (Surface& surface : scene.surfaces) {
    if (!stage.emits(surface.emission)) surface.emission = kNone;
  }
  // Stored frames of 0.1 had other normals, and must not be added to.
  if (std::ranges::contains(scene.textures, Relief::normals, &Texture::relief)) {
    assets.absorb("normal maps");
  }
}

}  // namespace delray
