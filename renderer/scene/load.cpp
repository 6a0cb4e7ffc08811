#include "scene/load.h"

#include <algorithm>

#include "core/files.h"
#include "scene/overrides.h"
#include "scene/paths.h"
#include "scene/read_primitives.h"
#include "scene/read_texture.h"
#include "scene/starting_scene.h"
#include "scene/units.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBlanks = " \t\r\n\xEF\xBB\xBF";  // with a byte-order mark's bytes

Json read_description(const fs::path& path) {
  std::error_code error;
  if (fs::is_regular_file(path, error) && fs::file_size(path) > limits::kSceneFileBytes) {
    throw Error("{}: over the limit of {} MB for a scene file", path.string(),
                limits::kSceneFileBytes >> 20);
  }
  const std::string text = read_file(path);
  if (extension_of(path) != ".json" &&
      text.find_first_of("{/") != text.find_first_not_of(kBlanks)) {
    throw Error("{} is neither a JSON scene nor an OBJ model; export other models as OBJ",
                path.string());
  }
  Json root = parse_json(text, path.string());
  if (root.kind != Json::Kind::object) {
    throw Error("{}:{}: expected a scene, which is an object in braces", path.string(), root.line);
  }
  return root;
}

// Leaves the mesh in `assets`, where the scene's reader finds it again.
Json read_model(const fs::path& path, const fs::path& folder,
                const std::vector<std::string>& overrides, Assets& assets, Report& report) {
  const Document name{path, path.filename().string()};
  const auto mesh = assets.request_mesh(Value(name, report));
  assets.load();
  report.throw_problems();
  return starting_scene(*mesh, path, folder, overrides, report.finder,
                        [&](const std::string& text) { report.note(text); });
}

// The format lights a scene that has no light of its own.
void add_light_if_none(const Value& root, Scene& scene) {
  const auto emits = [&](const auto& shape) {
    return scene.surfaces[shape.surface].emission != kNone;
  };
  if (!scene.points.empty() || !scene.skies.empty() || !scene.suns.empty() ||
      std::ranges::any_of(scene.spheres, emits) || std::ranges::any_of(scene.disks, emits) ||
      std::ranges::any_of(scene.triangles, emits)) {
    return;
  }
  root.note("the scene has no light, so a white sky lights it");
  const int white = add_texture(scene, constant_texture({1, 1, 1}));
  scene.skies.push_back({white, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
}

}  // namespace

Scene load_scene(const fs::path& path, const std::vector<std::string>& overrides,
                 const Notify& notify, const SettingChecks& checks) {
  Report report(notify);
  Assets assets;
  Document document{path, is_mesh_file(path)
                              ? read_model(path, path.parent_path(), overrides, assets, report)
                              : read_description(path)};
  for (const std::string& assignment : overrides) apply_override(document.root, assignment);

  Scene scene;
  Fields root{Value(document, report)};
  root.accept({"$schema", "name"});
  MaterialReader materials(root, scene, assets);
  const Pivots pivots = find_pivots(root["primitives"]);
  const Vec3d camera = read_camera(root["camera"], pivots, materials, scene);
  read_primitives(root["primitives"], pivots, camera, materials, assets, report, scene);
  materials.check_unused(report);
  scene.paths = read_integrator(root["integrator"]);
  read_renderer(root["renderer"], checks, scene.defaults);
  root.finish();
  report.throw_problems();
  add_light_if_none(root.self(), scene);

  std::erase_if(document.root.items, [](const Json& part) { return part.key == "renderer"; });
  assets.absorb(canonical_json(document.root));
  const Reach reach = reach_of(scene);
  choose_unit(scene, reach);
  // Stored frames of such a scene may be black, and must not be added to.
  if (!reach.is_traceable()) assets.absorb("scaled");
  scene.hash = assets.hash();
  scene.files = {path};
  scene.files.insert(scene.files.end(), report.finder.found().begin(), report.finder.found().end());
  return scene;
}

std::string describe_model(const fs::path& model, const fs::path& folder, const Notify& notify) {
  Report report(notify);
  Assets assets;
  return format_json(read_model(model, folder, {}, assets, report));
}

}  // namespace delray
