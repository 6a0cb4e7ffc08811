#include "scene/instancing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "scene/limits.h"

namespace delray {
namespace {

// Copies trace faster than instances, so a mesh is copied while that takes only a few megabytes,
// or hardly more than the instances would.
constexpr size_t kLeastTrianglesSaved = 1 << 16, kLeastTriangles = 64;
// Rays are taken into an instance's coordinates in single precision.
constexpr double kMostScale = 1e6, kMostDistortion = 100;

double longest_axis(const Transform& t) {
  return std::max({length(t.x), length(t.y), length(t.z)});
}

// Close to the condition number, and infinite or NaN for a singular map.
double distortion(const Transform& t) {
  return longest_axis(t) * longest_axis(t.for_normals()) / std::abs(dot(cross(t.x, t.y), t.z));
}

// Each triangle of a light needs a record of its own in any case.
bool can_share(const Placement& use, const Looks& looks) {
  const auto shines = [&](int surface) { return emits(looks, looks.surfaces[surface].emission); };
  const double scale = longest_axis(use.transform);
  return std::ranges::none_of(use.surfaces, shines) &&
         use.mesh->triangles.size() >= kLeastTriangles && scale <= kMostScale &&
         scale >= 1 / kMostScale && distortion(use.transform) <= kMostDistortion;
}

SharedMesh centred(const Placement& first_use) {
  const Box box = bounds(MeshCorners(*first_use.mesh));
  SharedMesh mesh{first_use, length(box.high - box.low) / 2, {}};
  mesh.original.transform = {.position = (box.low + box.high) / -2.0};
  mesh.original.reverse = false;
  return mesh;
}

Vec3d center_of(const SharedMesh& mesh, const Placement& use) {
  return use.transform.point(-mesh.original.transform.position);
}

// A bound on the distance of its points from the origin.
double reach(const SharedMesh& mesh, const Placement& use) {
  return length(center_of(mesh, use)) + 2 * longest_axis(use.transform) * mesh.radius;
}

}  // namespace

std::vector<SharedMesh> find_shared_meshes(const std::vector<Placement>& placements,
                                           const Looks& looks) {
  // In order of first use, so that the scene does not depend on addresses.
  std::vector<std::vector<size_t>> groups;
  std::map<std::tuple<const Mesh*, bool, size_t>, size_t> numbers;
  for (size_t i = 0; i < placements.size(); ++i) {
    const Placement& use = placements[i];
    if (!can_share(use, looks)) continue;
    const auto [entry, is_new] =
        numbers.try_emplace({use.mesh.get(), use.smooth, use.surfaces.size()}, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(i);
  }

  std::vector<SharedMesh> shared;
  for (const std::vector<size_t>& uses : groups) {
    const Placement& first = placements[uses.front()];
    if ((uses.size() - 1) * first.mesh->triangles.size() < kLeastTrianglesSaved) continue;
    SharedMesh mesh = centred(first);
    mesh.uses = uses;
    const auto in_range = [&](size_t i) { return reach(mesh, placements[i]) < limits::kMagnitude; };
    if (mesh.radius < limits::kMagnitude && std::ranges::all_of(uses, in_range)) {
      shared.push_back(std::move(mesh));
    }
  }
  return shared;
}

Instance<float> instance_of(const SharedMesh& mesh, const Placement& use) {
  const Transform& t = use.transform;
  return {.x = Vec3f::from(t.x),
          .y = Vec3f::from(t.y),
          .z = Vec3f::from(t.z),
          .position = Vec3f::from(center_of(mesh, use)),
          .handedness = t.mirrors() ? -1.0f : 1.0f,
          .error = float(0x1p-21 * distortion(t) * reach(mesh, use)),
          .first_triangle = 0,
          .triangle_count = 0,
          .surface_shift = use.surfaces.front() - mesh.original.surfaces.front()};
}

}  // namespace delray
