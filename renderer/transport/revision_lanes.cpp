#include <algorithm>
#include <atomic>

#include "core/threads.h"
#include "transport/revision.h"
#include "transport/stages.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kPaths = 256, kLeastTasks = 8, kMostTasks = 128, kDepth = 6;

bool differ(const Vec3f& a, const Vec3f& b) { return length(a - b) > 0.01f * length(a + b); }

bool look_alike(const World& world, const Vertex<float>& a, const Vertex<float>& b) {
  const auto medium = [&](const Vertex<float>& vertex, bool front) {
    const bool turned = dot(vertex.geometric_normal, a.geometric_normal) < 0;
    return front != turned ? vertex.front_medium : vertex.back_medium;
  };
  const bool is_opaque = world.bodies.of_surface[a.surface].is_opaque();
  return a.bsdf.kind == b.bsdf.kind && a.bsdf.material == b.bsdf.material &&
         std::abs(a.bsdf.ior_scale - b.bsdf.ior_scale) < 1e-4f && !differ(a.normal, b.normal) &&
         !differ(a.bsdf.albedo * a.bsdf.tint, b.bsdf.albedo * b.bsdf.tint) &&
         (is_opaque || (medium(a, true) == medium(b, true) && medium(a, false) == medium(b, false)));
}

class Probe {
 public:
  Probe(const World& world, int task) : world_(world) {
    const Camera& camera = world.scene.camera;
    for (int slot = 0; slot < kPaths; ++slot) {
      const Vec2<Float> u = draw(make_stream(0, 0, task * kPaths + slot), 0);
      batch_.pixel_x[slot] = std::min(int(u.x.values()[0] * float(camera.width)), camera.width - 1);
      batch_.pixel_y[slot] =
          std::min(int(u.y.values()[0] * float(camera.height)), camera.height - 1);
      batch_.sample[slot] = task * kPaths + slot;
      batch_.drawn_depth[slot] = kNone;
      slots_.push(slot);
    }
    start_paths(world, {}, batch_, slots_);
    aim_camera_rays(world, {}, batch_, slots_);
  }

  bool finds_change() {
    for (int depth = 0; depth < kDepth && !slots_.empty(); ++depth) {
      if (meets_other_vertices(depth)) return true;
      scatter(world_, batch_, slots_, depth);
      if (would_leak()) return true;
      play_roulette(batch_, slots_, depth);
      advance(batch_, slots_);
    }
    return false;
  }

 private:
  bool meets_other_vertices(int depth) {
    const std::vector<Vertex<float>> previous = batch_.vertices;
    world_.accelerator.intersect(slots_.span(), batch_.rays.data(), Coherence::none,
                                 batch_.hits.data());
    // 0.1 took the nearest face alone.
    std::vector<int32_t> flags(batch_.slots);
    flags.swap(batch_.contact_flags);
    find_vertices(world_, batch_, slots_, depth);
    const std::vector<Vertex<float>> nearest = std::exchange(batch_.vertices, previous);
    const std::vector<Emission<float>> emissions = batch_.emissions;
    flags.swap(batch_.contact_flags);
    if (!world_.contacts.marks.empty()) resolve_contacts(world_, batch_, slots_);
    find_vertices(world_, batch_, slots_, depth);

    return std::ranges::any_of(slots_, [&](int32_t slot) {
      const Vertex<float>& vertex = batch_.vertices[slot];
      if (vertex.surface == kNone) return false;
      const float cosine = std::abs(dot(vertex.wo, vertex.geometric_normal));
      const bool again = depth > 0 && (batch_.steps[slot].flags & kPassLobe) != 0 &&
                         previous[slot].surface == vertex.surface;
      // It measured a sheet's thickness against its distance from the camera.
      const bool was_one_sheet = vertex.distance < 1e-4f * length(vertex.position);
      const bool is_one_sheet =
          vertex.distance * cosine < world_.finishes[vertex.surface].sheet_thickness;
      return (again && was_one_sheet != is_one_sheet) ||
             (batch_.contact_flags[slot] & kHasLayers) != 0 ||
             (vertex.folds != 0 && std::abs(dot(vertex.normal, vertex.geometric_normal)) < 0.9999f) ||
             !look_alike(world_, vertex, nearest[slot]) ||
             differ(batch_.emissions[slot].radiance, emissions[slot].radiance);
    });
  }

  // It let tilted normals send rays through opaque faces. Those into a solid brought no light.
  bool would_leak() {
    if (world_.scene.paths.consistency_checks) return false;
    std::vector<int32_t> through;
    for (const int32_t slot : slots_) {
      const Vertex<float>& vertex = batch_.vertices[slot];
      const Vec3f &direction = batch_.rays[slot].direction, &normal = vertex.geometric_normal;
      if (vertex.bsdf.kind != int(MaterialKind::null) && vertex.folds == 0 &&
          !world_.bodies.of_surface[vertex.surface].leaks &&
          dot(direction, normal) * dot(vertex.wo, normal) < 0 &&
          dot(direction, vertex.normal) * dot(vertex.wo, vertex.normal) > 0) {
        through.push_back(slot);
      }
    }
    Crossings beyond;
    std::vector<Hit<float>> hits(batch_.slots);
    world_.accelerator.intersect(through, batch_.rays.data(), Coherence::none, hits.data());
    for (const int32_t slot : through) {
      if (hits[slot].primitive == kNone) return true;
      beyond.hits.push_back({slot, hits[slot]});
    }
    find_points(world_, batch_.rays.data(), beyond);
    const auto object = [&](int surface) { return world_.scene.surfaces[surface].object; };
    for (size_t i = 0; i < through.size(); ++i) {
      if (object(beyond.points[i].surface) != object(batch_.vertices[through[i]].surface)) {
        return true;
      }
    }
    return false;
  }

  const World& world_;
  Batch batch_{kPaths, false};
  SlotList slots_{kPaths};
};

}  // namespace

bool is_revised(const World& world) {
  const int64_t pixels = int64_t(world.scene.camera.width) * world.scene.camera.height;
  std::atomic<bool> found = false;
  parallel_for(int(std::clamp<int64_t>(pixels / (8 * kPaths), kLeastTasks, kMostTasks)),
               [&](int task) {
                 if (!found && Probe(world, task).finds_change()) found = true;
               });
  return found;
}

}  // namespace delray::DELRAY_ISA
