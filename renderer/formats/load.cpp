#include "formats/load.h"

#include <algorithm>

#include "core/files.h"
#include "formats/common/format_table.h"
#include "formats/common/overrides.h"
#include "formats/model/read_model.h"
#include "scene/fingerprint.h"

namespace delray {
namespace {

SceneReader reader_of(const Source& source) {
  if (source.reader) return source.reader;
  if (!mesh_parser_of(source.path)) return scene_reader_of(source.path);
  if (source.text) throw UsageError("{}: a mesh in memory goes to a SceneBuilder", source.name());
  return read_model;
}

}  // namespace

Shot ShotDraft::of(const Scene& scene) const {
  Shot result = shot;
  // Stored frames of 0.1 may be black for want of a unit, and must not be added to.
  result.hash = digest(scene.needs_unit ? digests + digest("scaled") : digests);
  return result;
}

Description::Description(const Source& source, const Overrides& overrides, Report& report)
    : name_(source.name()) {
  Overrides own = overrides;
  std::erase_if(own, changes_only_shot);
  SceneBuilder builder(report);
  Reading reading{source, own, builder};
  shots_ = reader_of(source)(reading);
  blueprint = builder.finish();
  digests_ = shots_.digests ? *shots_.digests : fingerprint(blueprint);
  text_hash = reading.text_hash;
  if (source.is_file()) files = {source.path};
  files.append_range(reading.finder.found());
}

ShotDraft Description::shot(const Overrides& overrides, Report& report,
                            const SettingChecks& checks) const {
  Overrides own = overrides;
  std::erase_if(own, std::not_fn(changes_only_shot));
  Document document{name_, shots_.root};
  if (shots_.adapt) shots_.adapt(document.root, own);
  for (const std::string& assignment : own) apply_override(document.root, assignment);
  Shot read = read_shot(Value(document, report), shots_.pivots, checks);
  std::erase_if(document.root.items, [](const Json& part) { return part.key == "renderer"; });
  return {std::move(read), digests_ + digest(canonical_json(document.root))};
}

Setup set_up(const Description& description, const Overrides& overrides, Report& report,
             const SettingChecks& checks) {
  const ShotDraft draft = description.shot(overrides, report, checks);
  Scene scene = assemble(description.blueprint, draft.shot.position, report);
  report.throw_problems();
  Shot shot = draft.of(scene);
  return {std::move(scene), std::move(shot), description.files, description.text_hash};
}

Setup load_scene(const Source& source, const Overrides& overrides, const Notify& notify,
                 const SettingChecks& checks) {
  Report report(notify);
  return set_up(Description(source, overrides, report), overrides, report, checks);
}

}  // namespace delray
