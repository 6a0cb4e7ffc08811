// Two searches mark the primitives that share a place. Each primitive looks round its own middle,
// which finds copies and small faces on large ones. The largest are also compared pair by pair,
// which finds those that only cross or share a corner.

#include <algorithm>
#include <atomic>
#include <ranges>

#include "core/threads.h"
#include "scene/neighbours.h"
#include "scene/overlaps.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kBlock = 2048, kMostCompared = 4096;
constexpr uint8_t kSharesBoth = kSharesFront | kSharesBack;

const RoundShape* round_shape(const World& world, int primitive) {
  const ptrdiff_t index = primitive - std::ssize(world.scene.triangles);
  return index < 0 ? nullptr : &world.round_shapes[index];
}

bool is_sphere(const World& world, int primitive) {
  return size_t(primitive) - world.scene.triangles.size() < world.scene.spheres.size();
}

// A point of each primitive. That of a triangle is off its centre, where others' edges tend to run.
template <class Primitives>
void find_middles(const World& world, const Primitives& primitives, Crossings& middles) {
  std::vector<Ray<float>> rays(1);
  middles.hits.clear();
  for (const int primitive : primitives) {
    const RoundShape* shape = round_shape(world, primitive);
    if (shape) rays.push_back({shape->center + shape->x_axis * (0.37f * shape->radius), 0, {}});
    middles.hits.push_back({shape ? int(rays.size()) - 1 : 0, {primitive, 0, 0.31f, 0.36f, kNone}});
  }
  find_points(world, rays.data(), middles);
}

class Marker {
 public:
  Marker(const World& world, Contacts& contacts) : world_(world), contacts_(contacts) {}

  void mark_pair(int a, const SurfacePoint<float>& on_a, int b, const SurfacePoint<float>& on_b) {
    mark(a, on_a, on_b);
    mark(b, on_b, on_a);
  }

 private:
  void mark(int primitive, const SurfacePoint<float>& own, const SurfacePoint<float>& other) {
    // The front of an opaque face hides one that faces away, as a floor does the feet on it. Rays
    // that leave it must still start clear of both.
    const bool hides = world_.bodies.of_surface[own.surface].is_opaque() &&
                       dot(own.geometric_normal, other.geometric_normal) < 0 &&
                       other.error < 2 * own.error;
    std::atomic_ref(contacts_.marks[primitive])
        .fetch_or(hides ? uint8_t(kSharesBack) : kSharesBoth, std::memory_order_relaxed);
  }

  const World& world_;
  Contacts& contacts_;
};

// A disk stands for the triangle round it.
std::array<Vec3f, 3> corners_of(const World& world, int primitive) {
  if (const RoundShape* disk = round_shape(world, primitive)) {
    const Vec3f x = disk->x_axis * disk->radius, y = disk->y_axis * (1.74f * disk->radius);
    return {disk->center + 2.0f * x, disk->center - x + y, disk->center - x - y};
  }
  const auto& [a, b, c] = world.scene.triangles[primitive].vertices;
  const std::vector<MeshVertex<float>>& vertices = world.scene.vertices;
  return {vertices[a].position, vertices[b].position, vertices[c].position};
}

struct Survey {
  std::vector<int> largest;  // flat primitives, by their longest side
  float widest_error = 0;
};

Survey survey(const World& world, int count) {
  std::vector<std::pair<float, int>> sizes(count);
  std::vector<float> errors((count + kBlock - 1) / kBlock);
  parallel_blocks(count, kBlock, [&](int begin, int end) {
    Crossings middles;
    find_middles(world, std::views::iota(begin, end), middles);
    for (int i = begin; i < end; ++i) {
      const auto [a, b, c] = corners_of(world, i);
      sizes[i] = {is_sphere(world, i) ? 0 : std::max(dot(b - a, b - a), dot(c - a, c - a)), i};
      errors[begin / kBlock] = std::max(errors[begin / kBlock], middles.points[i - begin].error);
    }
  });
  const int kept = std::min(count, kMostCompared);
  std::ranges::partial_sort(sizes, sizes.begin() + kept, std::greater());
  Survey result{{}, errors.empty() ? 0 : std::ranges::max(errors)};
  for (int i = 0; i < kept && sizes[i].first > 0; ++i) result.largest.push_back(sizes[i].second);
  return result;
}

void compare_pairs(const World& world, const std::vector<int>& primitives, Marker& marker) {
  Crossings middles;
  find_middles(world, primitives, middles);
  std::vector<Patch> patches;
  for (size_t i = 0; i < primitives.size(); ++i) {
    const auto [a, b, c] = corners_of(world, primitives[i]);
    const SurfacePoint<float>& middle = middles.points[i];
    const Body& body = world.bodies.of_surface[middle.surface];
    patches.push_back({{Vec3d::from(a), Vec3d::from(b), Vec3d::from(c)},
                       contact_gap(body, middle.error, body, 0)});
  }
  for_each_overlap(patches, [&](int i, int j) {
    marker.mark_pair(primitives[i], middles.points[i], primitives[j], middles.points[j]);
  });
}

void look_round_middles(const World& world, int count, float widest_error, Marker& marker) {
  std::vector<NeighbourSearch> searches(thread_count());
  parallel_blocks(count, kBlock, [&](int begin, int end) {
    NeighbourSearch& search = searches[thread_index()];
    find_middles(world, std::views::iota(begin, end), search.own);
    find_neighbours(world, widest_error, search);
    for (size_t i = 0; i < search.found.hits.size(); ++i) {
      const auto& [slot, hit] = search.found.hits[i];
      if (hit.primitive == begin + slot) continue;
      marker.mark_pair(begin + slot, search.own.points[slot], hit.primitive,
                       search.found.points[i]);
    }
  });
}

// A ray from the camera leaves each solid that it starts in once more than it enters.
Enclosure enclosure_of_camera(const World& world) {
  const Ray<float> ray{{}, kInfinity, normalize(Vec3f{0.137f, 0.914f, 0.383f})};
  Crossings crossings;
  world.accelerator.find_all(std::array{0}, &ray, crossings.hits);
  find_points(world, &ray, crossings);
  std::vector<int> exits(world.bodies.solids.size());
  for (size_t i = 0; i < crossings.hits.size(); ++i) {
    const Face face = face_of(crossings.hits[i].hit, crossings.points[i], ray.direction);
    const int solid = world.bodies.of_surface[face.surface].solid;
    if (solid == kNone) continue;
    exits[solid] += face.is_entered == world.bodies.solids[solid].is_inside_out ? 1 : -1;
  }
  Enclosure enclosure;
  for (size_t solid = 0; solid < exits.size(); ++solid) {
    for (int i = 0; i < exits[solid]; ++i) enclosure.add(int(solid));
  }
  return enclosure;
}

}  // namespace

Contacts find_contacts(const World& world) {
  const Scene& scene = world.scene;
  const int count = int(scene.triangles.size() + world.round_shapes.size());
  Contacts contacts;
  const Survey found = survey(world, count);
  contacts.widest_error = found.widest_error;
  // Instances may place far more triangles than could be searched, so then every hit is looked
  // into.
  contacts.marks.assign(count, scene.instances.empty() ? 0 : kSharesBoth);
  for (const Instance<float>& instance : scene.instances) {
    contacts.widest_error = std::max(contacts.widest_error, 4 * instance.error);
  }
  if (scene.instances.empty()) {
    Marker marker(world, contacts);
    compare_pairs(world, found.largest, marker);
    look_round_middles(world, count, contacts.widest_error, marker);
  }
  if (!world.bodies.solids.empty()) {
    contacts.at_camera = enclosure_of_camera(world);
    for (int i = 0; i < count; ++i) {
      const RoundShape* shape = round_shape(world, i);
      const int surface = shape ? shape->surface : scene.triangles[i].surface;
      if (world.bodies.of_surface[surface].solid != kNone) contacts.marks[i] |= kBoundsSolid;
    }
  }
  if (std::ranges::count(contacts.marks, 0) == count) contacts.marks.clear();
  return contacts;
}

}  // namespace delray::DELRAY_ISA
