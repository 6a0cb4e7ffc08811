#include "world/bodies.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>

#include "world/doubled_glass.h"
#include "world/winding.h"

namespace delray {
namespace {

// Integrals over a surface, with n its normal and p its points. On a closed one, n sums to zero and
// n p^T to the volume times the identity.
struct Measure {
  double area = 0;
  Vec3d point{}, normal{};
  std::array<Vec3d, 3> moment{};
  double volume_scale = 1;  // from the coordinates that it was measured in

  void add(const Measure& other) {
    area += other.area;
    point += other.point;
    normal += other.normal;
    for (int i = 0; i < 3; ++i) moment[i] += other.moment[i];
    volume_scale = other.volume_scale;
  }

  // Negative if it faces inward, and 0 if it is open. Cracks and pinholes are overlooked.
  double volume() const {
    std::array<Vec3d, 3> centred = moment;
    for (int i = 0; i < 3; ++i) centred[i] -= point * (normal[i] / area);
    const double volume = (centred[0].x + centred[1].y + centred[2].z) / 3;
    double misfit = length(normal) * std::sqrt(area) / 10;
    for (int i = 0; i < 3; ++i) {
      centred[i][i] -= volume;
      misfit += length(centred[i]);
    }
    return misfit < 0.02 * std::abs(volume) ? volume * volume_scale : 0;
  }
};

void add_triangle(const Scene& scene, const Triangle& triangle, bool with_volume, Measure& sum) {
  const auto& [a, b, c] = triangle.vertices;
  const auto at = [&](int32_t vertex) { return Vec3d::from(scene.vertices[vertex].position); };
  Vec3d normal = cross(at(b) - at(a), at(c) - at(a)) / 2.0;
  const double area = length(normal);
  sum.area += area;
  if (!with_volume) return;
  if (is_wound_inward(scene, triangle, normal)) normal = -normal;
  const Vec3d center = (at(a) + at(b) + at(c)) / 3.0;
  sum.point += center * area;
  sum.normal += normal;
  for (int i = 0; i < 3; ++i) sum.moment[i] += center * normal[i];
}

Measure measure_round(const RoundShape& shape, bool is_sphere) {
  const double radius = shape.radius, disk = std::numbers::pi * radius * radius;
  if (!is_sphere) return {.area = disk, .normal = Vec3d::from(shape.z_axis) * disk};
  const double volume = 4 * disk * radius / 3;
  return {.area = 4 * disk, .moment = {{{volume, 0, 0}, {0, volume, 0}, {0, 0, volume}}}};
}

// By surface. An instance's area stays in its own coordinates.
std::vector<Measure> measure_surfaces(const Scene& scene, const Bodies& all) {
  const std::vector<Body>& bodies = all.of_surface;
  std::vector<Measure> measures(bodies.size());
  std::vector<bool> may_leak(scene.object_names.size()), with_volume(bodies.size());
  for (size_t i = 0; i < bodies.size(); ++i) {
    if (bodies[i].leaks) may_leak[scene.surfaces[i].object] = true;
  }
  for (size_t i = 0; i < bodies.size(); ++i) {
    with_volume[i] = bodies[i].is_glass() || may_leak[scene.surfaces[i].object];
  }
  const std::span triangles(scene.triangles);
  const auto counts = [&](const Triangle& triangle) {
    return !all.is_spare(int(&triangle - triangles.data()));
  };
  for (const Triangle& triangle : triangles.first(scene.unshared_triangles())) {
    add_triangle(scene, triangle, with_volume[triangle.surface] && counts(triangle),
                 measures[triangle.surface]);
  }
  std::map<int, std::map<int, Measure>> meshes;  // by first triangle, then by surface
  for (const Instance<float>& use : scene.instances) {
    const auto [mesh, is_new] = meshes.try_emplace(use.first_triangle);
    for (const Triangle& triangle :
         triangles.subspan(use.first_triangle, is_new ? use.triangle_count : 0)) {
      add_triangle(scene, triangle, counts(triangle), mesh->second[triangle.surface]);
    }
    for (const auto& [surface, own] : mesh->second) {
      Measure& measure = measures[surface + use.surface_shift] = own;
      measure.volume_scale =
          std::abs(dot(cross(Vec3d::from(use.x), Vec3d::from(use.y)), Vec3d::from(use.z)));
    }
  }
  for (const RoundShape& shape : scene.spheres)
    measures[shape.surface] = measure_round(shape, true);
  for (const RoundShape& shape : scene.disks) measures[shape.surface] = measure_round(shape, false);
  return measures;
}

// The positions in `sizes`, from the largest. Those that only rounding tells apart keep their
// order.
std::vector<int> largest_first(const std::vector<double>& sizes) {
  std::vector<int> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int i) { return sizes[i]; });
  for (auto begin = order.begin(); begin != order.end();) {
    const auto end =
        std::find_if(begin, order.end(), [&](int i) { return sizes[i] < 0.997 * sizes[*begin]; });
    std::sort(std::exchange(begin, end), end);
  }
  return order;
}

// That of the first part that refracts.
float ior_of(const Scene& scene, const MaterialTable& table, int index) {
  const Material& material = scene.materials[index];
  if (table.optics[index].transmits == 0) return 0;
  if (material.kind != MaterialKind::mixed) return material.ior;
  const float first = ior_of(scene, table, material.first);
  return first > 0 ? first : ior_of(scene, table, material.second);
}

// The surfaces of one object that share an index and a medium.
struct Glass {
  std::vector<int> surfaces;
  Measure whole;
};

std::vector<Glass> find_glasses(const Scene& scene, const std::vector<Measure>& measures,
                                const std::vector<Body>& bodies) {
  std::map<std::tuple<int, float, int>, Glass> glasses;
  for (int i = 0; i < std::ssize(bodies); ++i) {
    if (!bodies[i].is_glass() || measures[i].area == 0) continue;
    Glass& glass = glasses[{scene.surfaces[i].object, bodies[i].ior, scene.surfaces[i].interior}];
    glass.surfaces.push_back(i);
    glass.whole.add(measures[i]);
  }
  return glasses | std::views::values | std::ranges::to<std::vector>();
}

// In a doubled glass, the faces cancel: it has no volume, and faces no way.
std::vector<bool> mark_spare_copies(const Scene& scene, const std::vector<Measure>& measures,
                                    const std::vector<Body>& bodies) {
  const std::vector<Glass> glasses = find_glasses(scene, measures, bodies);
  if (glasses.empty()) return {};
  std::vector<std::vector<int>> triangles(glasses.size());
  std::vector<std::vector<int>*> of_surface(bodies.size());
  for (size_t i = 0; i < glasses.size(); ++i) {
    const Measure& whole = glasses[i].whole;
    const double thickness = std::abs(whole.volume()) / whole.volume_scale / whole.area;
    if (thickness > 1e-4 * std::sqrt(whole.area) || length(whole.normal) > 1e-4 * whole.area)
      continue;
    for (const int surface : glasses[i].surfaces) of_surface[surface] = &triangles[i];
  }
  for (int i = 0; i < std::ssize(scene.triangles); ++i) {
    if (std::vector<int>* own = of_surface[scene.triangles[i].surface]) own->push_back(i);
  }
  std::vector<bool> spare;
  for (const std::vector<int>& own : triangles) {
    for (const int triangle : find_spare_copies(scene, own)) {
      spare.resize(scene.triangles.size());
      spare[triangle] = true;
    }
  }
  return spare;
}

std::vector<Solid> find_solids(const Scene& scene, const std::vector<Measure>& measures,
                               std::vector<Body>& bodies) {
  const std::vector<Glass> glasses = find_glasses(scene, measures, bodies);
  std::vector<const std::vector<int>*> closed;
  std::vector<double> volumes, sizes;
  for (const auto& [surfaces, whole] : glasses) {
    if (whole.volume() == 0) continue;
    closed.push_back(&surfaces);
    volumes.push_back(whole.volume());
    sizes.push_back(std::abs(whole.volume()));
  }
  std::vector<Solid> solids;
  for (const int i : largest_first(sizes)) {
    for (const int surface : *closed[i]) bodies[surface].solid = int(solids.size());
    const int surface = closed[i]->front();
    const Surface& sides = scene.surfaces[surface];
    solids.push_back(
        {bodies[surface].ior, volumes[i] < 0, volumes[i] < 0 ? sides.exterior : sides.interior});
  }
  return solids;
}

bool has_stepped_bump(const Scene& scene, const Surface& surface) {
  const int bump = scene.materials[surface.material].bump;
  return textured(scene.textures, bump).texture != kNone &&
         scene.textures[bump].relief == Relief::steps;
}

void seal_closed_objects(const Scene& scene, const std::vector<Measure>& measures,
                         std::vector<Body>& bodies) {
  if (std::ranges::none_of(bodies, &Body::leaks)) return;
  std::vector<Measure> objects(scene.object_names.size());
  for (size_t i = 0; i < bodies.size(); ++i) objects[scene.surfaces[i].object].add(measures[i]);
  for (size_t i = 0; i < bodies.size(); ++i) {
    bodies[i].leaks = bodies[i].leaks && objects[scene.surfaces[i].object].volume() == 0;
  }
}

}  // namespace

Bodies::Bodies(const Scene& scene, const MaterialTable& materials) {
  for (const Surface& surface : scene.surfaces) {
    of_surface.push_back({.ior = ior_of(scene, materials, surface.material),
                          .rounding = surface.rounding,
                          .see_through = materials.compositions[surface.material].see_through != 0,
                          .emits = surface.emission != kNone,
                          .leaks = has_stepped_bump(scene, surface)});
  }
  std::vector<Measure> measures = measure_surfaces(scene, *this);
  spare_copies = mark_spare_copies(scene, measures, of_surface);
  if (!spare_copies.empty()) measures = measure_surfaces(scene, *this);
  std::vector<double> sizes;
  sizes.reserve(measures.size());
  for (const Measure& measure : measures) {
    sizes.push_back(std::sqrt(measure.area) * std::cbrt(measure.volume_scale));
  }
  for (int rank = 0; const int surface : largest_first(sizes)) {
    of_surface[surface].size = float(sizes[surface]);
    of_surface[surface].rank = rank++;
  }
  seal_closed_objects(scene, measures, of_surface);
  solids = find_solids(scene, measures, of_surface);
}

}  // namespace delray
