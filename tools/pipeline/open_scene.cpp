#include "pipeline/open_scene.h"

#include "scene/limits.h"

namespace delray {

const View& OpenScene::view() {
  if (!world_) world_ = std::make_shared<World>(std::move(setup_.scene));
  if (!view_) view_.emplace(world_, setup_.shot);
  return *view_;
}

double OpenScene::bytes_to_build() const {
  return world_ ? 0 : limits::kHierarchyBytes * double(scene().triangles.size());
}

}  // namespace delray
