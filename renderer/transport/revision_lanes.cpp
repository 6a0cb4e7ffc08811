#include <algorithm>
#include <atomic>
#include <bit>

#include "core/threads.h"
#include "transport/revision.h"
#include "transport/stages.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kPaths = 256, kLeastTasks = 8, kMostTasks = 128, kDepth = 6;

bool differ(const Vec3f& a, const Vec3f& b) { return length(a - b) > 0.01f * length(a + b); }

// Equal materials may be written twice.
bool same_optics(const View& view, int a, int b) {
  const auto words = [&](int material) {
    using Words = std::array<int32_t, sizeof(Optics<float>) / sizeof(int32_t)>;
    return material == kNone ? Words{}
                             : std::bit_cast<Words>(view.world.materials.optics[material]);
  };
  const std::vector<ModelParameters>& parameters = view.world.materials.parameters;
  return words(a) == words(b) && (a == kNone || parameters[a] == parameters[b]);
}

bool look_alike(const View& view, const Vertex<float>& a, const Vertex<float>& b) {
  const auto medium = [&](const Vertex<float>& vertex, bool front) {
    const bool turned = dot(vertex.geometric_normal, a.geometric_normal) < 0;
    return front != turned ? vertex.front_medium : vertex.back_medium;
  };
  const bool is_opaque = view.world.bodies.of_surface[a.surface].is_opaque();
  return a.bsdf.kind == b.bsdf.kind && std::abs(a.bsdf.roughness - b.bsdf.roughness) < 1e-3f &&
         same_optics(view, a.bsdf.material, b.bsdf.material) &&
         same_optics(view, a.bsdf.coat, b.bsdf.coat) &&
         std::abs(a.bsdf.ior_scale - b.bsdf.ior_scale) < 1e-4f && !differ(a.normal, b.normal) &&
         !differ(a.bsdf.albedo * a.bsdf.tint, b.bsdf.albedo * b.bsdf.tint) &&
         (is_opaque ||
          (medium(a, true) == medium(b, true) && medium(a, false) == medium(b, false)));
}

class Probe {
 public:
  Probe(const View& view, int task) : view_(view) {
    const Camera& camera = view.camera;
    for (int slot = 0; slot < kPaths; ++slot) {
      const Vec2<Float> u = draw(make_stream(0, 0, task * kPaths + slot), 0);
      wave_.pixel_x[slot] = std::min(int(u.x.values()[0] * float(camera.width)), camera.width - 1);
      wave_.pixel_y[slot] =
          std::min(int(u.y.values()[0] * float(camera.height)), camera.height - 1);
      wave_.sample[slot] = task * kPaths + slot;
      wave_.drawn_depth[slot] = kNone;
      slots_.push(slot);
    }
    start_paths(view, {}, wave_, slots_);
    aim_camera_rays(view, {}, wave_, slots_);
  }

  bool finds_change() {
    for (int depth = 0; depth < kDepth && !slots_.empty(); ++depth) {
      if (meets_other_vertices(depth)) return true;
      scatter(view_, wave_, slots_, depth);
      if (would_leak()) return true;
      play_roulette(wave_, slots_, depth);
      advance(wave_, slots_);
    }
    return false;
  }

 private:
  // What 0.1 may have found at the end of a ray.
  struct Sight {
    int32_t slot;
    Vertex<float> vertex;
    Vec3f radiance;
  };

  // It took one face alone, and rounding chose which of those in a place.
  std::vector<Sight> single_faces(int depth) {
    NeighbourSearch search;
    for (const int32_t slot : slots_) {
      if (wave_.hits[slot].primitive != kNone) search.own.hits.push_back({slot, wave_.hits[slot]});
    }
    find_points(view_.world, wave_.rays.data(), search.own);
    find_neighbours(view_.world, view_.world.contacts.widest_error, search);

    const std::vector<Hit<float>> hits = wave_.hits;
    const std::vector<Vertex<float>> previous = wave_.vertices;
    const std::vector<int32_t> flags = wave_.contact_flags;
    std::ranges::fill(wave_.contact_flags, 0);
    std::vector<Sight> sights;
    SlotList round(kPaths);
    for (auto& faces = search.found.hits; !faces.empty();) {
      // Each round takes one more face of each ray.
      round.clear();
      std::erase_if(faces, [&](const Crossing<float>& face) {
        const auto& [slot, own] = search.own.hits[face.slot];
        if (!round.empty() && round.end()[-1] == slot) return false;
        round.push(slot);
        wave_.hits[slot] = face.hit;
        wave_.hits[slot].distance = own.distance;
        return true;
      });
      find_vertices(view_, wave_, round, depth);
      for (const int32_t slot : round) {
        sights.push_back({slot, std::exchange(wave_.vertices[slot], previous[slot]),
                          wave_.emissions[slot].radiance});
      }
    }
    wave_.hits = hits;
    wave_.contact_flags = flags;
    return sights;
  }

  bool meets_other_vertices(int depth) {
    const std::vector<Vertex<float>> previous = wave_.vertices;
    view_.world.accelerator.intersect(slots_.span(), wave_.rays.data(), Coherence::none,
                                      wave_.hits.data());
    const bool has_contacts = !view_.world.contacts.marks.empty();
    const std::vector<Sight> sights = has_contacts ? single_faces(depth) : std::vector<Sight>();
    if (has_contacts) resolve_contacts(view_, wave_, slots_);
    find_vertices(view_, wave_, slots_, depth);

    const auto is_gone = [&](const Sight& sight) {
      return !look_alike(view_, wave_.vertices[sight.slot], sight.vertex) ||
             differ(wave_.emissions[sight.slot].radiance, sight.radiance);
    };
    return std::ranges::any_of(sights, is_gone) || std::ranges::any_of(slots_, [&](int32_t slot) {
             return follows_new_rule(slot, depth > 0 ? previous[slot].surface : kNone);
           });
  }

  bool follows_new_rule(int32_t slot, int previous_surface) const {
    const Vertex<float>& vertex = wave_.vertices[slot];
    if (vertex.has_escaped()) return false;
    const bool again =
        previous_surface == vertex.surface && (wave_.steps[slot].flags & kPassLobe) != 0;
    // It measured a sheet's thickness against its distance from the camera.
    const bool was_one_sheet =
        vertex.distance < 1e-4f * length(vertex.position - view_.camera.position);
    const bool is_one_sheet = vertex.distance * std::abs(dot(vertex.wo, vertex.geometric_normal)) <
                              view_.world.surfaces[vertex.surface].sheet_thickness;
    const bool folds =
        vertex.folds != 0 && std::abs(dot(vertex.normal, vertex.geometric_normal)) < 0.9999f;
    return (again && was_one_sheet != is_one_sheet) || folds ||
           (wave_.contact_flags[slot] & kHasLayers) != 0;
  }

  // It let tilted normals send rays through opaque faces. Those into a solid brought no light.
  bool would_leak() {
    if (view_.world.scene.paths.consistency_checks) return false;
    std::vector<int32_t> through;
    for (const int32_t slot : slots_) {
      const Vertex<float>& vertex = wave_.vertices[slot];
      const Vec3f &direction = wave_.rays[slot].direction, &normal = vertex.geometric_normal;
      if (vertex.bsdf.kind != int(MaterialKind::null) && vertex.folds == 0 &&
          !view_.world.bodies.of_surface[vertex.surface].leaks &&
          dot(direction, normal) * dot(vertex.wo, normal) < 0 &&
          dot(direction, vertex.normal) * dot(vertex.wo, vertex.normal) > 0) {
        through.push_back(slot);
      }
    }
    Crossings beyond;
    std::vector<Hit<float>> hits(wave_.slots);
    view_.world.accelerator.intersect(through, wave_.rays.data(), Coherence::none, hits.data());
    for (const int32_t slot : through) {
      if (hits[slot].primitive == kNone) return true;
      beyond.hits.push_back({slot, hits[slot]});
    }
    find_points(view_.world, wave_.rays.data(), beyond);
    const auto object = [&](int surface) { return view_.world.scene.surfaces[surface].object; };
    for (size_t i = 0; i < through.size(); ++i) {
      if (object(beyond.points[i].surface) != object(wave_.vertices[through[i]].surface)) {
        return true;
      }
    }
    return false;
  }

  const View& view_;
  Wave wave_{kPaths, false};
  SlotList slots_{kPaths};
};

}  // namespace

bool is_revised(const View& view) {
  const int64_t pixels = int64_t(view.camera.width) * view.camera.height;
  std::atomic<bool> found = false;
  parallel_for(int(std::clamp<int64_t>(pixels / (8 * kPaths), kLeastTasks, kMostTasks)),
               [&](int task) {
                 if (!found && Probe(view, task).finds_change()) found = true;
               });
  return found;
}

}  // namespace delray::DELRAY_ISA
