#include "scene/extent.h"

#include <algorithm>
#include <map>

namespace delray {
namespace {

// 0 inside it.
double distance_to(const Box& box, Vec3d point) {
  double distance = 0;
  for (int axis = 0; axis < 3; ++axis) {
    distance = std::max({distance, box.low[axis] - point[axis], point[axis] - box.high[axis]});
  }
  return distance;
}

bool has_area(const Placement& placement, const Triangle& triangle) {
  const auto at = [&](int i) { return placement.mesh->vertices[triangle.vertices[i]].position; };
  const Transform& t = placement.transform;
  return length(cross(t.vector(at(1) - at(0)), t.vector(at(2) - at(0)))) > 0;
}

Vec3d corner_of(const Placement& placement, int32_t vertex) {
  return placement.transform.point(placement.mesh->vertices[vertex].position);
}

}  // namespace

Extent::Extent(const Blueprint& blueprint) : blueprint_(blueprint) {
  std::map<const Mesh*, Box> own_boxes;
  for (const Placement& placement : blueprint.meshes) {
    const auto [entry, is_new] = own_boxes.try_emplace(placement.mesh.get());
    if (is_new) entry->second = delray::bounds(MeshCorners(*placement.mesh));
    const auto& [low, high] = entry->second;
    Box& box = boxes_.emplace_back();
    for (unsigned i = 0; i < 8 && !entry->second.empty(); ++i) {
      box.include(
          placement.transform.point({(i & 1U) != 0 ? low.x : high.x, (i & 2U) != 0 ? low.y : high.y,
                                     (i & 4U) != 0 ? low.z : high.z}));
    }
  }
}

// wanted(surface) picks the shapes.
template <class Wanted>
Box Extent::bounds_where(Wanted wanted) const {
  Box box;
  const auto include_round = [&](const RoundPlacement& round, Vec3d half) {
    if (!wanted(round.surface)) return;
    box.include(round.axes.position - half * round.radius);
    box.include(round.axes.position + half * round.radius);
  };
  for (const RoundPlacement& sphere : blueprint_.spheres) include_round(sphere, {1, 1, 1});
  for (const RoundPlacement& disk : blueprint_.disks) {
    const Vec3d x = disk.axes.x, y = disk.axes.y;
    include_round(disk, {std::hypot(x.x, y.x), std::hypot(x.y, y.y), std::hypot(x.z, y.z)});
  }
  for (size_t i = 0; i < boxes_.size(); ++i) {
    const Placement& placement = blueprint_.meshes[i];
    const bool adds_nothing =
        distance_to(box, boxes_[i].low) == 0 && distance_to(box, boxes_[i].high) == 0;
    if (adds_nothing || !wanted(placement.surfaces.front())) continue;
    for (const Triangle& triangle : placement.mesh->triangles) {
      if (!has_area(placement, triangle)) continue;
      for (const int32_t vertex : triangle.vertices) box.include(corner_of(placement, vertex));
    }
  }
  return box;
}

const Box& Extent::bounds() const {
  std::call_once(measured_, [&] { bounds_ = bounds_where([](int) { return true; }); });
  return bounds_;
}

Box Extent::bounds(std::string_view object) const {
  return bounds_where([&](int surface) {
    return blueprint_.object_names[blueprint_.surfaces[surface].object] == object;
  });
}

double Extent::nearest_reach(Vec3d point, double limit) const {
  for (const auto* shapes : {&blueprint_.spheres, &blueprint_.disks}) {
    for (const RoundPlacement& round : *shapes) {
      limit = std::min(limit, longest_component(round.axes.position - point) + round.radius);
    }
  }
  for (size_t i = 0; i < boxes_.size(); ++i) {
    if (distance_to(boxes_[i], point) >= limit) continue;
    const Placement& placement = blueprint_.meshes[i];
    for (const Triangle& triangle : placement.mesh->triangles) {
      const auto distance = [&](int corner) {
        return longest_component(corner_of(placement, triangle.vertices[corner]) - point);
      };
      if (distance(0) >= limit || !has_area(placement, triangle)) continue;
      limit = std::min(limit, std::max({distance(0), distance(1), distance(2)}));
    }
  }
  return limit;
}

}  // namespace delray
