#pragma once

#include <memory>
#include <optional>

#include "formats/load.h"
#include "world/view.h"

namespace delray {

// A scene and a shot, as one job has them. What takes long is built on first use, so that a job can
// find its faults before that.
class OpenScene {
 public:
  // If a world is given, it takes the place of the setup's scene.
  OpenScene(Setup setup, Overrides overrides, std::shared_ptr<const World> world = nullptr)
      : setup_(std::move(setup)), overrides_(std::move(overrides)), world_(std::move(world)) {}

  const Scene& scene() const { return world_ ? world_->scene : setup_.scene; }
  const Shot& shot() const { return setup_.shot; }
  const std::vector<std::filesystem::path>& files() const { return setup_.files; }
  size_t text_hash() const { return setup_.text_hash; }
  const Overrides& overrides() const { return overrides_; }

  const View& view();
  // The memory that view() has yet to take.
  double bytes_to_build() const;

 private:
  Setup setup_;
  Overrides overrides_;
  std::shared_ptr<const World> world_;
  std::optional<View> view_;
};

}  // namespace delray
