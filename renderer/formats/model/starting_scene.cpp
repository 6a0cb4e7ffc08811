#include "formats/model/starting_scene.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "formats/common/overrides.h"
#include "formats/common/paths.h"
#include "formats/wavefront/translate_mtl.h"
#include "scene/limits.h"
#include "scene/transform.h"

namespace delray {
namespace {

constexpr int kWidth = 960, kHeight = 720;
constexpr double kFov = 40;

// The horizontal direction that most of the model faces: the open side of a room, or the front of
// a sheet. The faces of a solid cancel out, and its front is +z by convention.
Vec3d front_of(const Mesh& mesh) {
  const auto sums = map_blocks(int(mesh.triangles.size()), kMeshBlock, [&](int begin, int end) {
    std::pair<Vec3d, double> sum{};
    for (const Triangle& triangle : std::span(mesh.triangles).subspan(begin, end - begin)) {
      const auto at = [&](int i) { return mesh.vertices[triangle.vertices[i]].position; };
      const Vec3d area = cross(at(1) - at(0), at(2) - at(0));
      sum = {sum.first + area, sum.second + length(area)};
    }
    return sum;
  });
  Vec3d net{};
  double total = 0;
  for (const auto& [vector, area] : sums) {
    net += vector;
    total += area;
  }
  if (std::max(std::abs(net.x), std::abs(net.z)) < 0.05 * total) return {0, 0, 1};
  return std::abs(net.x) > std::abs(net.z) ? Vec3d{std::copysign(1, net.x), 0, 0}
                                           : Vec3d{0, 0, std::copysign(1, net.z)};
}

// From coordinates in which the front is +z.
Vec3d turned_to(Vec3d front, Vec3d v) {
  return Transform{.x = cross(Vec3d{0, 1, 0}, front), .z = front}.vector(v);
}

// The size that the overrides give the picture, if it is wider than the usual one. The field of
// view is horizontal, so only such a picture shows less. Wrong values are reported when it is read.
std::optional<Vec2<double>> wider_picture(Json scene, const Overrides& overrides) {
  for (const std::string& assignment : overrides) apply_override(scene, assignment);
  const Json* size = scene.find("camera")->find("resolution");
  if (size == nullptr || size->items.size() != 2) return {};
  const double width = size->items[0].number, height = size->items[1].number;
  if (height < 1 || width > limits::kResolution || width * kHeight <= height * kWidth) return {};
  return Vec2<double>{width, height};
}

Json framing_camera(const MeshCorners& corners, const Box& box, Vec3d front, bool has_light,
                    Vec2<double> picture = {kWidth, kHeight}) {
  // A model that brings its own light is usually a room, to be seen through its open front.
  const Vec3d size = box.high - box.low, center = (box.low + box.high) / 2.0;
  const bool head_on =
      has_light && std::min(front.x == 0 ? size.x : size.z, size.y) > 0.1 * length(size);
  const Vec3d back = head_on ? front : normalize(turned_to(front, {0.55, 0.42, 1}));
  const Vec3d right = normalize(cross(Vec3d{0, 1, 0}, back)), up = cross(back, right);

  const double half_width = std::tan(radians(kFov / 2)) * (head_on ? 0.98 : 0.88);
  const double half_height = half_width * picture.y / picture.x;
  const double distance = std::ranges::max(corners.fold<double>([&](double& most, Vec3d point) {
    const Vec3d p = point - center;
    const double clearance = std::max({std::abs(dot(p, right)) / half_width,
                                       std::abs(dot(p, up)) / half_height, 0.1 * length(size)});
    most = std::max(most, dot(p, back) + clearance);
  }));
  const Json transform = Json::object(
      {{"position", center + back * distance}, {"look_at", center}, {"up", Vec3d{0, 1, 0}}});
  return Json::object({{"type", "pinhole"},
                       {"resolution", Json::array({kWidth, kHeight})},
                       {"fov", kFov},
                       {"tonemap", "pbrt"},
                       {"transform", transform}});
}

// An even sky, and a soft sun from the camera's upper left to bring out the shape.
void add_neutral_light(Vec3d front, Json& primitives) {
  primitives.items.push_back(
      Json::object({{"name", "sky"}, {"type", "infinite_sphere"}, {"emission", 0.35}}));
  primitives.items.push_back(
      Json::object({{"name", "sun"},
                    {"type", "infinite_sphere_cap"},
                    {"power", 2},
                    {"cap_angle", 12},
                    {"transform", Json::object({{"up", turned_to(front, {-0.45, 1, 0.7})}})}}));
}

}  // namespace

ShotDocument starting_scene(const std::shared_ptr<const Mesh>& mesh,
                            const std::filesystem::path& model, const std::filesystem::path& folder,
                            FileFinder& finder, const Notify& notify) {
  const MeshCorners corners(*mesh);
  const Box box = bounds(corners);
  if (box.empty()) throw Error("{}: it has no faces to render", model.string());
  if (!is_in_range(box.low) || !is_in_range(box.high)) {
    throw Error("{}: its coordinates are over the limit of {:g}", model.string(),
                limits::kMagnitude);
  }

  Json bsdfs = Json::array(), materials = Json::object();
  bool has_light = false;
  std::vector<Json> looks = translate_mtl(*mesh, model, folder, finder, notify);
  for (size_t i = 0; i < looks.size(); ++i) {
    const std::string& name = mesh->material_names[i];
    const std::string bsdf_name = name.empty() ? "(no material)" : name;
    Json& bsdf = bsdfs.items.emplace_back(Json::object({{"name", bsdf_name}}));
    for (const Json& member : looks[i].find("bsdf")->items) bsdf.items.push_back(member);
    looks[i].set("bsdf", bsdf_name);
    const bool emits = looks[i].find("emission") != nullptr;
    has_light |= emits;
    materials.items.push_back(emits ? looks[i] : Json(bsdf_name));
    materials.items.back().key = name;
  }
  Json primitive = Json::object({{"name", "model"},
                                 {"type", "mesh"},
                                 {"file", name_from(folder, model)},
                                 {"smooth", mesh->has_normals}});
  if (!looks.empty()) primitive.set("materials", materials);
  Json primitives = Json::array({primitive});
  const Vec3d front = front_of(*mesh);
  if (!has_light) add_neutral_light(front, primitives);

  const std::string stem = model.stem().string();
  Json scene =
      Json::object({{"camera", framing_camera(corners, box, front, has_light)},
                    {"integrator", Json::object({{"type", "path_tracer"}, {"max_bounces", 16}})},
                    {"renderer", Json::object({{"spp", 32},
                                               {"output_file", stem + "-render.png"},
                                               {"hdr_output_file", stem + "-render.exr"}})},
                    {"bsdfs", bsdfs},
                    {"primitives", primitives}});
  // It holds on to the mesh, which the corners point into.
  const auto adapt = [=, held = mesh](Json& root, const Overrides& overrides) {
    if (const auto picture = wider_picture(root, overrides)) {
      root.set("camera", framing_camera(corners, box, front, has_light, *picture));
    }
  };
  return {.root = std::move(scene), .adapt = adapt};
}

}  // namespace delray
