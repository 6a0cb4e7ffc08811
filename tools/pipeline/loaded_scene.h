#pragma once

// A scene that is read and built once, for any number of renders.

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "pipeline/open_scene.h"
#include "world/worlds.h"

namespace delray {

// Give it to RenderOptions::scene or StudyOptions::scene. Several threads may use it at once.
class LoadedScene {
 public:
  LoadedScene(Source source, Overrides overrides, const Notify& notify);

  std::string name() const { return source_.name(); }
  // Absolute, so that the working directory may change.
  const std::filesystem::path& folder() const { return folder_; }
  // The camera and the renderer that it was loaded with.
  const Shot& shot() const { return shot_; }
  // Their names, in the scene's order. Several may have one name.
  const std::vector<std::string>& objects() const { return description_->blueprint.object_names; }

  // These are in the coordinates of the scene's file. A box is empty where there is no surface.
  Box bounds() const { return worlds_->extent().bounds(); }
  // Throws UsageError if no object has the name.
  Box bounds(const std::string& object) const;
  std::vector<SceneHit> intersect(std::vector<SceneRay> rays) const {
    return worlds_->intersect(std::move(rays));
  }

  // With more overrides. Only those that change more than the shot have it read again.
  std::shared_ptr<OpenScene> open(const Overrides& more, const Notify& notify) const;

 private:
  Source source_;
  std::filesystem::path folder_;
  Overrides overrides_;
  std::set<std::string> said_;  // as it was loaded
  std::unique_ptr<Description> description_;
  Shot shot_;
  std::unique_ptr<const Worlds> worlds_;
};

inline std::shared_ptr<const LoadedScene> load(Source source, Overrides overrides = {},
                                               const Notify& notify = {}) {
  return std::make_shared<const LoadedScene>(std::move(source), std::move(overrides), notify);
}

}  // namespace delray
