#include "formats/model/read_model.h"

#include "formats/common/fields.h"
#include "formats/common/format_table.h"
#include "formats/model/starting_scene.h"
#include "formats/tungsten/read_scene.h"

namespace delray {
namespace {

// Leaves the mesh among the assets, where the scene's reader finds it again.
ShotDocument scene_round_model(Reading& reading, const std::filesystem::path& folder) {
  const std::filesystem::path& path = reading.source.path;
  Report& report = reading.builder.report;
  const Document name{path, path.filename().string(), &reading.finder};
  const Value file(name, report);
  const MeshFile model = find_mesh_file(file).value_or(MeshFile{});
  report.throw_problems();

  const auto parse = [&](std::string_view bytes, const std::string& source) {
    // The hash only picks the words of a message, which is not worth a long wait.
    if (bytes.size() < 1U << 24U) reading.note_text(bytes);
    return model.parse(bytes, source);
  };
  Assets& assets = reading.builder.assets;
  const auto mesh = assets.request_mesh(file.place(), model.path, parse);
  assets.load();
  report.throw_problems();
  return starting_scene(mesh, path, folder, reading.finder,
                        [&](const std::string& text) { report.note(text); });
}

}  // namespace

ShotDocument read_model(Reading& reading) {
  ShotDocument start = scene_round_model(reading, reading.source.path.parent_path());
  ShotDocument shots = read_json_scene(std::move(start.root), reading);
  shots.adapt = std::move(start.adapt);
  return shots;
}

std::string describe_model(const std::filesystem::path& model, const std::filesystem::path& folder,
                           const Notify& notify) {
  Report report(notify);
  SceneBuilder builder(report);
  const Source source{model};
  const Overrides none;
  Reading reading{source, none, builder};
  return format_json(scene_round_model(reading, folder).root);
}

}  // namespace delray
