#include "formats/tungsten/read_shot.h"

#include <cmath>
#include <numbers>

#include "formats/tungsten/read_media.h"
#include "formats/tungsten/read_transform.h"

namespace delray {
namespace {

using Kind = Json::Kind;

void read_resolution(const Value& value, Camera& camera) {
  constexpr Range kSide{1, limits::kResolution};
  if (value.is(Kind::number)) {
    camera.width = camera.height = int(value.integer(1, kSide));
  } else if (value.is(Kind::array) && value.json().items.size() == 2) {
    camera.width = int(value.items()[0].integer(1, kSide));
    camera.height = int(value.items()[1].integer(1, kSide));
  } else {
    value.expected("[width, height]");
  }
  if (int64_t(camera.width) * camera.height > limits::kPixels) {
    value.fail(fmt::format("over the limit of {} pixels", limits::kPixels));
  }
}

// Returns the transform's scale, which the lens's sizes are measured in.
double orient(const Value& value, const Transform& t, Camera& camera) {
  const double scale = length(t.z);
  const Transform rigid = t.rigid();
  const double error = length(t.x - rigid.x * scale) + length(t.y - rigid.y * scale);
  if (!(error < 0.01 * scale)) value.refuse("a camera that is stretched, sheared or of scale 0");
  // The camera looks along its z axis with y up, which puts x on the left.
  camera.right = Vec3f::from(-rigid.x);
  camera.up = Vec3f::from(rigid.y);
  camera.forward = Vec3f::from(rigid.z);
  return scale;
}

void read_aperture(const Value& value, Camera& camera) {
  if (!value) return;
  if (!value.is(Kind::object)) return value.refuse("an aperture other than a disk or blade");
  constexpr std::string_view kTypes[] = {"disk", "blade"};
  Fields fields(value);
  const auto type = fields.required("type").choice(kTypes, {"bitmap", "constant", "checker"});
  if (!type) return;
  if (kTypes[*type] == "blade") {
    camera.aperture_blades = int(fields["blades"].integer(6, {3, 1024}));
    camera.blade_angle = float(fields["angle"].number(std::numbers::pi / 12, {-1e4, 1e4}));
  }
  fields.accept({"name", "value"});
  fields.finish();
}

const Transform* find_pivot(const Pivots& pivots, const Value& name) {
  const std::string text = name.text();
  if (text.empty()) return nullptr;
  if (const auto found = pivots.find(text); found != pivots.end()) return &found->second;
  std::vector<std::string_view> names;
  for (const auto& pivot : pivots) names.push_back(pivot.first);
  name.fail_with_suggestion(fmt::format("no primitive is named \"{}\"", text), text, names);
  return nullptr;
}

void read_lens(Fields& fields, const Pivots& pivots, Vec3d position, double scale, Camera& camera) {
  double focus = fields["focus_distance"].number(1, kPositive);
  if (const Transform* pivot = find_pivot(pivots, fields["focus_pivot"])) {
    focus = length(pivot->position - position);
    if (focus == 0) fields["focus_pivot"].fail("it is at the camera's own position");
  }
  camera.focus_distance = float(focus * scale);
  camera.aperture_radius = float(fields["aperture_size"].number(0.001, kNonNegative) * scale);
  camera.cat_eye = float(fields["cateye"].number(0, kNonNegative) * scale);
  read_aperture(fields["aperture"], camera);
  fields.accept_retired({"aberration"});
}

// "method:key=value,key=value", from that text or from an object.
std::string read_method(const Value& value) {
  if (!value.is(Kind::object)) return value.text();
  std::string text = Fields(value).required("method").text();
  char separator = ':';
  for (const Value& member : value.members()) {
    const Json& json = member.json();
    if (json.key == "method") continue;
    if (member.is(Kind::array) || member.is(Kind::object)) member.expected("a single value");
    text += std::exchange(separator, ',') + json.key + '=' +
            (member.is(Kind::string) ? json.text : canonical_json(json));
  }
  return text;
}

void check_setting(const Value& place, const std::string& text,
                   const std::function<void(const std::string&)>& check) {
  try {
    if (check && !text.empty()) check(text);
  } catch (const Error& error) {
    place.fail(error.what());
  }
}

// Without its folder, so that a scene can't write outside the working directory.
void read_output(const Value& value, std::vector<std::string>& outputs) {
  const std::string path = value.text();
  if (path.empty()) return;
  const std::string name = path.substr(path.find_last_of("/\\") + 1);
  if (name.empty() || name == "." || name == ".." || name.contains('\0')) {
    return value.expected("a file's name");
  }
  if (name != path) value.note("a scene can't choose the folder, so the name used is " + name);
  if (outputs.empty() || outputs.back() != name) outputs.push_back(name);
}

std::optional<Vec3f> read_camera_medium(const Value& reference, const Value& media) {
  std::optional<Vec3f> medium;
  if (!reference) return medium;
  define_media(media, [&](Vec3f absorption) {
    medium = absorption;
    return 0;
  }).resolve(reference);
  return medium;
}

void read_camera(const Value& value, const Value& media, const Pivots& pivots, Shot& shot) {
  constexpr std::string_view kTypes[] = {"pinhole", "thinlens"};
  Fields fields(value);
  Camera& camera = shot.camera;
  const auto type = fields["type"].choice(kTypes, {"equirectangular", "cubemap"});
  const bool has_lens = type && kTypes[*type] == "thinlens";
  fields["name"].text();
  read_resolution(fields["resolution"], camera);
  camera.tan_half_fov = float(std::tan(radians(fields["fov"].number(60, {1e-6, 179.9})) / 2));
  if (const auto map = fields["tonemap"].choice(kSceneToneMaps))
    shot.defaults.tone_map = ToneMap(*map);
  if (const auto filter = fields["reconstruction_filter"].choice(kFilterNames)) {
    camera.filter = PixelFilter(*filter);
  }
  shot.medium = read_camera_medium(fields["medium"], media);

  const Value placement = fields["transform"];
  Transform transform = read_transform(placement);
  if (!placement && !has_lens) transform.position = {0, 0, 2};
  const double scale = orient(placement, transform, camera);
  if (has_lens) read_lens(fields, pivots, transform.position, scale, camera);
  fields.accept_of_other_types(
      {"focus_distance", "focus_pivot", "aperture_size", "aperture", "cateye"});
  if (type || !fields["type"]) fields.finish();
  shot.position = transform.position;
}

void read_renderer(const Value& value, const SettingChecks& checks, RenderDefaults& defaults) {
  Fields fields(value);
  defaults.spp = fields["spp"].integer(defaults.spp, {1, 4294967295.0});
  read_output(fields["output_file"], defaults.outputs);
  read_output(fields["hdr_output_file"], defaults.outputs);
  defaults.reconstruct = read_method(fields["reconstruct"]);
  check_setting(fields["reconstruct"], defaults.reconstruct, checks.reconstruct);
  const Value blur = fields["blur"];
  for (const Value& spec : blur.is(Kind::string) ? std::vector{blur} : blur.items()) {
    defaults.blurs.push_back(spec.text());
    check_setting(spec, spec.text(), checks.blur);
  }
  if (!fields["output_buffers"].items().empty()) {
    fields["output_buffers"].note("these are layers of the EXR file, not files of their own");
  }

  fields.accept_flags({"overwrite_output_files", "adaptive_sampling", "enable_resume_render",
                       "stratified_sampler", "scene_bvh"});
  fields.accept_numbers({"spp_step"});
  fields.accept({"output_directory", "variance_output_file", "resume_render_file",
                 "checkpoint_interval", "timeout"});
  fields.accept_retired({"ldr_output_file", "resume_render_prefix"});
  fields.finish();
}

}  // namespace

Shot read_shot(const Value& root, const Pivots& pivots, const SettingChecks& checks) {
  Shot shot;
  read_camera(root.member("camera"), root.member("media"), pivots, shot);
  read_renderer(root.member("renderer"), checks, shot.defaults);
  return shot;
}

}  // namespace delray
