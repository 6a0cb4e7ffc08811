#include "pipeline/loaded_scene.h"

#include <algorithm>

#include "core/files.h"
#include "formats/common/overrides.h"

namespace delray {

namespace fs = std::filesystem;

LoadedScene::LoadedScene(Source source, Overrides overrides, const Notify& notify)
    : source_(std::move(source)),
      folder_(fs::absolute(source_.path.parent_path() / ".").parent_path()),
      overrides_(std::move(overrides)) {
  Report report([&](const std::string& note) {
    said_.insert(note);
    if (notify) notify(note);
  });
  description_ = std::make_unique<Description>(source_, overrides_, report);
  Setup setup = set_up(*description_, overrides_, report);
  for (fs::path& file : description_->files) file = fs::absolute(file);
  shot_ = std::move(setup.shot);
  worlds_ = std::make_unique<Worlds>(description_->blueprint, std::move(setup.scene));
}

Box LoadedScene::bounds(const std::string& object) const {
  const std::vector<std::string>& names = objects();
  if (std::ranges::contains(names, object)) return worlds_->extent().bounds(object);
  throw UsageError("the scene has no object named \"{}\"{}", object,
                   suggestion(object, std::vector<std::string_view>(names.begin(), names.end())));
}

std::shared_ptr<OpenScene> LoadedScene::open(const Overrides& more, const Notify& notify) const {
  Overrides overrides = overrides_;
  overrides.append_range(more);
  const Notify tell_news = [&](const std::string& note) {
    if (notify && !said_.contains(note)) notify(note);
  };
  if (!std::ranges::all_of(more, changes_only_shot)) {
    Source source = source_;
    if (!same_file(source.path.parent_path() / ".", folder_)) {
      source.path = folder_ / source.path.filename();
    }
    return std::make_shared<OpenScene>(load_scene(source, overrides, tell_news), overrides);
  }
  Report report(tell_news);
  const ShotDraft draft = description_->shot(overrides, report);
  report.throw_problems();
  auto world = worlds_->for_camera(draft.shot.position);
  Setup setup{{}, draft.of(world->scene), description_->files, description_->text_hash};
  return std::make_shared<OpenScene>(std::move(setup), overrides, std::move(world));
}

}  // namespace delray
