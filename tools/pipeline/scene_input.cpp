#include "pipeline/scene_input.h"

#include "pipeline/loaded_scene.h"

namespace delray {

SceneInput::SceneInput(const Source& source)
    : name(source.name()),
      folder(source.path.parent_path()),
      open([source](const Overrides& overrides, const Notify& notify) {
        return std::make_shared<OpenScene>(load_scene(source, overrides, notify), overrides);
      }) {}

SceneInput::SceneInput(const std::shared_ptr<const LoadedScene>& loaded)
    : name(loaded->name()),
      folder(loaded->folder()),
      open(std::bind_front(&LoadedScene::open, loaded)) {}

SceneInput SceneInput::opened_as(const std::shared_ptr<OpenScene>& scene) const {
  SceneInput same = *this;
  same.open = [scene](const Overrides&, const Notify&) { return scene; };
  return same;
}

SceneInput SceneInput::of_file(const std::filesystem::path& file) { return Source{file}; }

}  // namespace delray
