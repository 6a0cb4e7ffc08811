#include "formats/tungsten/read_scene.h"

#include <algorithm>

#include "core/text.h"
#include "formats/common/format_table.h"
#include "formats/common/overrides.h"
#include "formats/tungsten/read_primitives.h"

namespace delray {
namespace {

constexpr std::string_view kBlanks = " \t\r\n\xEF\xBB\xBF";  // with a byte-order mark's bytes

PathSettings read_integrator(const Value& value) {
  // All solve the same equation, so delray's own integrator stands in for each.
  constexpr std::string_view kTypes[] = {
      "path_tracer", "light_tracer",    "photon_map",          "progressive_photon_map",
      "kelemen_mlt", "multiplexed_mlt", "reversible_jump_mlt", "bidirectional_path_tracer"};
  constexpr Range kBounces{0, limits::kBounces};

  Fields fields(value);
  // Any name loads, so stored frames have hashes that count it as it is typed.
  if (const std::string type = fields["type"].text("path_tracer");
      !std::ranges::contains(kTypes, lower_case(type))) {
    fields["type"].note(
        fmt::format("unknown name \"{}\", which delray's own stands in for as for any other{}",
                    type, suggestion(type, kTypes)));
  }
  fields["name"].text();
  PathSettings paths;
  paths.min_bounces = int(fields["min_bounces"].integer(paths.min_bounces, kBounces));
  paths.max_bounces = int(fields["max_bounces"].integer(paths.max_bounces, kBounces));
  if (paths.min_bounces > paths.max_bounces) {
    fields["min_bounces"].expected(fmt::format("at most max_bounces, {}", paths.max_bounces));
  }
  paths.two_sided = fields["enable_two_sided_shading"].flag(paths.two_sided);
  paths.consistency_checks = fields["enable_consistency_checks"].flag(paths.consistency_checks);
  if (!fields["include_surfaces"].flag(true)) fields["include_surfaces"].refuse("false");

  fields.accept_flags({"enable_light_sampling", "enable_volume_light_sampling",
                       "low_order_scattering", "bidirectional", "image_pyramid",
                       "gaussian_mutation", "fixed_volume_radius", "use_grid", "use_frustum_grid"});
  fields.accept_numbers({"photon_count", "volume_photon_count", "gather_photon_count",
                         "gather_radius", "volume_gather_radius", "grid_memory", "alpha",
                         "initial_sample_pool", "iterations_per_batch", "large_step_probability",
                         "strategy_perturbation_probability"});
  fields.accept({"volume_photon_type"});
  fields.accept_retired({"enable_mis", "enable_light_is", "photons_per_iteration"});
  fields.finish();
  return paths;
}

}  // namespace

ShotDocument read_json_scene(Json root, Reading& reading) {
  Document document{reading.source.path, std::move(root), &reading.finder, reading.source.name()};
  for (const std::string& assignment : reading.overrides) apply_override(document.root, assignment);

  SceneBuilder& builder = reading.builder;
  Fields fields{Value(document, builder.report)};
  fields.accept({"$schema", "name"});
  MaterialReader materials(fields, builder);
  Pivots pivots = find_pivots(fields["primitives"]);
  read_primitives(fields["primitives"], pivots, materials, reading);
  materials.check_unused();
  builder.set_paths(read_integrator(fields["integrator"]));
  builder.light_if_dark(fields.self().place());
  fields.accept({"camera", "renderer"});
  fields.finish();

  // Stored frames of 0.1 had other normals, and must not be added to.
  if (std::ranges::contains(builder.looks().textures, Relief::normals, &Texture::relief)) {
    builder.assets.absorb("normal maps");
  }
  // Stored frames hold a hash of the scene's own text, so it takes the place of a fingerprint.
  for (Json& part : document.root.items) {
    if (part.key != "camera" && part.key != "renderer" && part.key != "media") {
      reduce_to_canonical(part);
    }
  }
  return {std::move(document.root), std::move(pivots), {}, builder.assets.digests()};
}

ShotDocument read_tungsten(Reading& reading) {
  const std::string text = reading.read_text(), name = reading.source.name();
  if (extension_of(reading.source.path) != ".json" &&
      text.find_first_of("{/") != text.find_first_not_of(kBlanks)) {
    throw Error("{} is neither a JSON scene nor an OBJ model; export other models as OBJ", name);
  }
  Json root = parse_json(text, name);
  if (root.kind != Json::Kind::object) {
    fail_at({name, root.line}, "expected a scene, which is an object in braces");
  }
  return read_json_scene(std::move(root), reading);
}

}  // namespace delray
