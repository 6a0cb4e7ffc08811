#include "scene/placement.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>

#include "core/allowance.h"
#include "core/memory.h"
#include "core/threads.h"
#include "scene/instancing.h"
#include "scene/limits.h"

namespace delray {
namespace {

// Where a placement's parts go in the scene, and how they fared.
struct Slot {
  size_t first_vertex = 0, first_triangle = 0;
  size_t triangles_kept = 0;
  double area = 0;
  bool in_range = true;
};

void place_vertices(const Placement& placement, Slot& slot, Scene& scene) {
  const Transform for_normals = placement.transform.for_normals();
  const std::vector<Mesh::Vertex>& vertices = placement.mesh->vertices;
  std::atomic<bool> in_range = true;
  parallel_blocks(int(vertices.size()), kMeshBlock, [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      const Vec3d position = placement.transform.point(vertices[i].position);
      Vec3d normal{};
      if (placement.smooth) {
        normal = unit_or_zero(for_normals.vector(Vec3d::from(vertices[i].normal)));
      }
      if (!is_in_range(position)) return in_range.store(false);
      scene.vertices[slot.first_vertex + i] = {Vec3f::from(position), Vec3f::from(normal),
                                               vertices[i].uv};
    }
  });
  slot.in_range = in_range;
  if (scene.colors.empty()) return;
  std::ranges::copy(placement.mesh->colors, scene.colors.begin() + ptrdiff_t(slot.first_vertex));
}

void place_triangles(const Placement& placement, Slot& slot, Scene& scene) {
  const std::span triangles(placement.mesh->triangles);
  const int last_material = int(placement.surfaces.size()) - 1;
  Triangle* const first = scene.triangles.data() + slot.first_triangle;
  struct Block {
    double twice_area = 0;
    std::span<Triangle> kept;
  };
  const std::vector<Block> blocks =
      map_blocks(int(triangles.size()), kMeshBlock, [&](int begin, int end) {
        double twice_area = 0;
        Triangle* out = first + begin;
        for (Triangle triangle : triangles.subspan(begin, end - begin)) {
          for (int32_t& vertex : triangle.vertices) vertex += int32_t(slot.first_vertex);
          if (placement.reverse) std::swap(triangle.vertices[1], triangle.vertices[2]);
          const auto at = [&](int i) {
            return Vec3d::from(scene.vertices[triangle.vertices[i]].position);
          };
          const double size = length(cross(at(1) - at(0), at(2) - at(0)));
          if (size == 0) continue;
          twice_area += size;
          triangle.surface = placement.surfaces[std::clamp(triangle.surface, 0, last_material)];
          *out++ = triangle;
        }
        return Block{twice_area, {first + begin, out}};
      });
  for (const auto& [twice_area, kept] : blocks) {
    slot.area += twice_area / 2;
    Triangle* const to = first + slot.triangles_kept;
    if (to != kept.data()) std::ranges::copy(kept, to);
    slot.triangles_kept += kept.size();
  }
}

// A small scene file can use a large mesh any number of times.
bool fits(const Placement& last, size_t vertices, size_t triangles, double memory, Report& report) {
  if (std::max(vertices, triangles) > limits::kMeshElements) {
    report.problem(last.place,
                   fmt::format("the scene is over the limit of {} vertices or triangles",
                               limits::kMeshElements));
    return false;
  }
  constexpr size_t kPerTriangle = sizeof(Triangle) + limits::kHierarchyBytes;
  const double needed = vertices * sizeof(MeshVertex<float>) + triangles * kPerTriangle;
  if (needed <= memory) return true;
  report.problem(last.place,
                 fmt::format("the meshes so far need about {} of memory, and {} is available",
                             describe_bytes(needed), describe_bytes(memory)));
  return false;
}

// Returns where each placement ended up, or nothing if they are too many.
std::vector<Slot> store(const std::vector<Placement*>& placements, Scene& scene, Report& report) {
  std::vector<Slot> slots;
  const double memory = available_memory();
  size_t vertices = 0, triangles = 0;
  for (const Placement* placement : placements) {
    slots.push_back({vertices, triangles});
    vertices += placement->mesh->vertices.size();
    triangles += placement->mesh->triangles.size();
    if (!fits(*placement, vertices, triangles, memory, report)) return {};
  }
  scene.vertices = vector_in_huge_pages<MeshVertex<float>>(vertices);
  if (std::ranges::any_of(placements, [](auto* use) { return !use->mesh->colors.empty(); })) {
    scene.colors.assign(vertices, Vec3f::all(1));
  }
  scene.triangles = vector_in_huge_pages<Triangle>(triangles);
  parallel_for(int(placements.size()), [&](int i) {
    place_vertices(*placements[i], slots[i], scene);
    if (slots[i].in_range) place_triangles(*placements[i], slots[i], scene);
  });

  std::vector<const Place*> empty;
  auto end = scene.triangles.begin();
  for (size_t i = 0; i < slots.size(); ++i) {
    const Place& place = placements[i]->place;
    if (!slots[i].in_range) {
      report_too_far(place, report);
    } else if (slots[i].triangles_kept == 0 && placements[i]->mesh->is_loaded) {
      empty.push_back(&place);
    }
    const auto first = scene.triangles.begin() + ptrdiff_t(slots[i].first_triangle);
    const auto last = first + ptrdiff_t(slots[i].triangles_kept);
    slots[i].first_triangle = end - scene.triangles.begin();
    end = end == first ? last : std::copy(first, last, end);
  }
  scene.triangles.erase(end, scene.triangles.end());
  if (!empty.empty()) {
    const std::string others =
        empty.size() > 1 ? fmt::format(", like {} more", empty.size() - 1) : "";
    report.note(*empty.front(), "it has no area, and is left out" + others);
  }
  return slots;
}

void record_rounding(const std::vector<Placement>& placements, Scene& scene) {
  std::map<const Mesh*, double> steps;
  for (const Placement& placement : placements) {
    const auto [step, is_new] = steps.try_emplace(placement.mesh.get());
    if (is_new) step->second = decimal_step(*placement.mesh);
    // Half a step along each axis. A mesh that is stretched is held to its narrowest.
    const auto scale = [&](Vec3d axis) { return length(placement.transform.vector(axis)); };
    const double least = std::min({scale({1, 0, 0}), scale({0, 1, 0}), scale({0, 0, 1})});
    for (const int surface : placement.surfaces) {
      scene.surfaces[surface].rounding = float(0.87 * step->second * least);
    }
  }
}

}  // namespace

void report_too_far(const Place& place, Report& report) {
  report.problem(place, fmt::format("it lies over {:g} from the camera", limits::kMagnitude));
}

std::vector<double> place_meshes(std::vector<Placement> placements, Scene& scene, Report& report) {
  for (Placement& placement : placements) {
    placement.transform.position -= scene.origin;
    if (!is_in_range(placement.transform.position)) report_too_far(placement.place, report);
  }
  record_rounding(placements, scene);
  std::vector<SharedMesh> shared = find_shared_meshes(placements, scene);
  std::vector<bool> is_shared(placements.size());
  for (const SharedMesh& mesh : shared) {
    for (const size_t use : mesh.uses) is_shared[use] = true;
  }
  std::vector<Placement*> stored;
  for (size_t i = 0; i < placements.size(); ++i) {
    if (!is_shared[i]) stored.push_back(&placements[i]);
  }
  const size_t first_shared = stored.size();
  for (SharedMesh& mesh : shared) stored.push_back(&mesh.original);

  const std::vector<Slot> slots = store(stored, scene, report);
  std::vector<double> areas(placements.size());
  for (size_t i = 0; i < std::min(first_shared, slots.size()); ++i) {
    areas[stored[i] - placements.data()] = slots[i].area;
  }
  for (size_t i = first_shared; i < slots.size(); ++i) {
    if (slots[i].triangles_kept == 0) continue;
    const SharedMesh& mesh = shared[i - first_shared];
    for (const size_t use : mesh.uses) {
      Instance<float>& instance = scene.instances.emplace_back(instance_of(mesh, placements[use]));
      instance.first_triangle = int32_t(slots[i].first_triangle);
      instance.triangle_count = int32_t(slots[i].triangles_kept);
    }
  }
  return areas;
}

}  // namespace delray
