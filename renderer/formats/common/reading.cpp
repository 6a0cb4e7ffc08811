#include "formats/common/reading.h"

#include <cmath>

#include "core/files.h"
#include "core/text.h"
#include "scene/limits.h"

namespace delray {
namespace {

// Without the digits that a float never had, so that 0.1 stays 0.1.
double rounded(double value) {
  return parse_number<double>(fmt::format("{:.7g}", value)).value_or(value);
}

Json describe_camera(const Shot& shot) {
  const Camera& camera = shot.camera;
  const Vec3d forward = Vec3d::from(camera.forward);
  Json transform =
      Json::object({{"position", shot.position},
                    {"look_at", shot.position + forward * double(camera.focus_distance)},
                    {"up", Vec3d::from(camera.up)}});
  if (dot(cross(camera.forward, camera.up), camera.right) < 0) {
    transform.set("scale", Vec3d{-1, 1, 1});
  }
  Json json =
      Json::object({{"type", camera.aperture_radius > 0 ? "thinlens" : "pinhole"},
                    {"resolution", Json::array({camera.width, camera.height})},
                    {"fov", rounded(2 * std::atan(double(camera.tan_half_fov)) / radians(1))},
                    {"tonemap", std::string(kSceneToneMaps.at(size_t(shot.defaults.tone_map)))},
                    {"reconstruction_filter", std::string(kFilterNames.at(size_t(camera.filter)))},
                    {"transform", transform}});
  if (camera.aperture_radius > 0) {
    json.set("focus_distance", rounded(camera.focus_distance));
    json.set("aperture_size", rounded(camera.aperture_radius));
    json.set("cateye", rounded(camera.cat_eye));
    if (camera.aperture_blades > 0) {
      json.set("aperture", Json::object({{"type", "blade"},
                                         {"blades", camera.aperture_blades},
                                         {"angle", double(camera.blade_angle)}}));
    }
  }
  if (shot.medium) {
    json.set("medium",
             Json::object({{"type", "homogeneous"}, {"sigma_a", Vec3d::from(*shot.medium)}}));
  }
  return json;
}

Json describe_renderer(const RenderDefaults& defaults) {
  Json json = Json::object({{"spp", double(defaults.spp)},
                            {"reconstruct", defaults.reconstruct},
                            {"blur", Json::array({defaults.blurs.begin(), defaults.blurs.end()})}});
  if (defaults.outputs.empty()) return json;
  json.set("output_file", defaults.outputs.front());
  json.set("hdr_output_file", defaults.outputs.back());
  return json;
}

}  // namespace

ShotDocument describe_shot(const Shot& shot) {
  return {Json::object(
      {{"camera", describe_camera(shot)}, {"renderer", describe_renderer(shot.defaults)}})};
}

std::string Reading::read_text() {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!source.text && fs::is_regular_file(source.path, error) &&
      fs::file_size(source.path) > limits::kSceneFileBytes) {
    throw Error("{}: over the limit of {} MB for a scene file", source.name(),
                limits::kSceneFileBytes >> 20);
  }
  std::string text = source.text ? *source.text : read_file(source.path);
  note_text(text);
  return text;
}

}  // namespace delray
