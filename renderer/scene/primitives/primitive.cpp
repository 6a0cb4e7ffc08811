#include "scene/primitives/primitive.h"

namespace delray {

bool Stage::emits(int texture) const {
  return texture != kNone && mean(average(scene.textures[texture])) > 0;
}

void Stage::spread(const Primitive& p, double measure) const {
  if (!p.is_power) return;
  Texture& texture = scene.textures[p.surface.emission];
  for (Vec3f* color : {&texture.color, &texture.off_color}) {
    const Vec3d scaled = measure > 0 ? Vec3d::from(*color) / measure : Vec3d{};
    if (length(scaled) > limits::kRadiance) return p.value.fail("it is too small for its power");
    *color = Vec3f::from(scaled);
  }
}

Placement& Stage::place(Primitive& p, std::shared_ptr<const Mesh> mesh) {
  p.placement = int(placements.size());
  Placement& placement = placements.emplace_back();
  placement.primitive = p.value;
  placement.mesh = std::move(mesh);
  placement.transform = p.transform;
  placement.reverse = p.transform.mirrors();  // a mirrored solid keeps its outside
  return placement;
}

}  // namespace delray
