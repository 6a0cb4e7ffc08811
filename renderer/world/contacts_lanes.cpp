// Two searches mark the primitives that share a place. Each primitive looks round its own middle,
// which finds copies and small faces on large ones. The largest are also compared pair by pair,
// which finds those that only cross or share a corner.

#include <algorithm>
#include <atomic>

#include "core/threads.h"
#include "world/neighbours.h"
#include "world/overlaps.h"
#include "world/sites.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kBlock = 2048, kMostCompared = 4096;

const RoundShape* round_shape(const World& world, int primitive) {
  const ptrdiff_t index = primitive - std::ssize(world.scene.triangles);
  return index < 0 ? nullptr : &world.round_shapes[index];
}

bool is_sphere(const World& world, int primitive) {
  return size_t(primitive) - world.scene.triangles.size() < world.scene.spheres.size();
}

// A point of each site. That of a triangle is off its centre, where others' edges tend to run.
void find_middles(const World& world, std::span<const Site> sites, Crossings& middles) {
  std::vector<Ray<float>> rays(1);
  middles.hits.clear();
  for (const auto& [primitive, instance] : sites) {
    const RoundShape* shape = round_shape(world, primitive);
    if (shape) rays.push_back({shape->center + shape->x_axis * (0.37f * shape->radius), 0, {}});
    middles.hits.push_back(
        {shape ? int(rays.size()) - 1 : 0, {primitive, 0, 0.31f, 0.36f, instance}});
  }
  find_points(world, rays.data(), middles);
}

class Marker {
 public:
  explicit Marker(const World& world)
      : world_(world),
        by_primitive_(world.scene.triangles.size() + world.round_shapes.size()),
        by_instance_(world.scene.instances.size()) {}

  void mark_pair(Site a, const SurfacePoint<float>& on_a, Site b, const SurfacePoint<float>& on_b) {
    mark(a, on_a, b, on_b);
    mark(b, on_b, a, on_a);
  }

  std::vector<uint8_t> take() {
    mark_shared_meshes(world_.scene, world_.bodies, by_instance_, by_primitive_);
    return std::move(by_primitive_);
  }

 private:
  void mark(Site site, const SurfacePoint<float>& own, Site other_site,
            const SurfacePoint<float>& other) {
    // The front of an opaque face hides one that faces away, as a floor does the feet on it. Rays
    // that leave it must still start clear of both.
    const bool hides = world_.bodies.of_surface[own.surface].is_opaque() &&
                       dot(own.geometric_normal, other.geometric_normal) < 0 &&
                       other.error < 2 * own.error;
    const bool of_whole_mesh = site.instance != kNone && site.instance != other_site.instance;
    std::atomic_ref(of_whole_mesh ? by_instance_[site.instance] : by_primitive_[site.primitive])
        .fetch_or(hides ? kTouchedBack : kTouchedBoth, std::memory_order_relaxed);
  }

  const World& world_;
  std::vector<uint8_t> by_primitive_, by_instance_;
};

// A disk stands for the triangle round it.
std::array<Vec3f, 3> corners_of(const World& world, const Site& site) {
  if (const RoundShape* disk = round_shape(world, site.primitive)) {
    const Vec3f x = disk->x_axis * disk->radius, y = disk->y_axis * (1.74f * disk->radius);
    return {disk->center + 2.0f * x, disk->center - x + y, disk->center - x - y};
  }
  return triangle_corners(world.scene, site);
}

struct Survey {
  std::vector<Site> largest;  // flat ones, by their longest side
  float widest_error = 0;
};

// The largest of the sizes that it is given, each with its number.
class Largest {
 public:
  using Entry = std::pair<float, int>;

  void add(Entry entry) {
    if (entry <= least_) return;
    entries_.push_back(entry);
    if (std::ssize(entries_) < 2L * kMostCompared) return;
    std::ranges::nth_element(entries_, entries_.begin() + kMostCompared, std::greater());
    least_ = entries_[kMostCompared];
    entries_.resize(kMostCompared);
  }

  // At least the largest kMostCompared, in no order.
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  Entry least_{};
};

Survey survey(const World& world, std::span<const Site> sites) {
  const int count = int(sites.size());
  std::vector<Largest> largest(thread_count());
  std::vector<Crossings> scratch(thread_count());
  const std::vector<float> errors = map_blocks(count, kBlock, [&](int begin, int end) {
    Crossings& middles = scratch[thread_index()];
    find_middles(world, sites.subspan(begin, end - begin), middles);
    Largest own = std::move(largest[thread_index()]);
    float widest = 0;
    for (int i = begin; i < end; ++i) {
      const auto [a, b, c] = corners_of(world, sites[i]);
      const float size = std::max(dot(b - a, b - a), dot(c - a, c - a));
      if (!is_sphere(world, sites[i].primitive)) own.add({size, i});
      widest = std::max(widest, middles.points[i - begin].error);
    }
    largest[thread_index()] = std::move(own);
    return widest;
  });
  std::vector<Largest::Entry> sizes;
  for (const Largest& of_thread : largest) sizes.append_range(of_thread.entries());
  const int kept = std::min(int(sizes.size()), kMostCompared);
  std::ranges::partial_sort(sizes, sizes.begin() + kept, std::greater());
  Survey result{{}, errors.empty() ? 0 : std::ranges::max(errors)};
  for (int i = 0; i < kept && sizes[i].first > 0; ++i) {
    result.largest.push_back(sites[sizes[i].second]);
  }
  for (const Body& body : world.bodies.of_surface) {
    result.widest_error = std::max(result.widest_error, 2 * body.rounding);
  }
  for (const Instance<float>& instance : world.scene.instances) {
    result.widest_error = std::max(result.widest_error, 4 * instance.error);
  }
  return result;
}

void compare_pairs(const World& world, std::span<const Site> sites, Marker& marker) {
  Crossings middles;
  find_middles(world, sites, middles);
  std::vector<Patch> patches;
  for (size_t i = 0; i < sites.size(); ++i) {
    const auto [a, b, c] = corners_of(world, sites[i]);
    const SurfacePoint<float>& middle = middles.points[i];
    const Body& body = world.bodies.of_surface[middle.surface];
    patches.push_back({{Vec3d::from(a), Vec3d::from(b), Vec3d::from(c)},
                       contact_gap(body, middle.error, body, 0)});
  }
  for_each_overlap(patches, [&](int i, int j) {
    marker.mark_pair(sites[i], middles.points[i], sites[j], middles.points[j]);
  });
}

void look_round_middles(const World& world, std::span<const Site> sites, float widest_error,
                        Marker& marker) {
  std::vector<NeighbourSearch> searches(thread_count());
  parallel_blocks(int(sites.size()), kBlock, [&](int begin, int end) {
    NeighbourSearch& search = searches[thread_index()];
    find_middles(world, sites.subspan(begin, end - begin), search.own);
    find_other_faces(world, widest_error, search);
    for (size_t i = 0; i < search.found.hits.size(); ++i) {
      const auto& [slot, hit] = search.found.hits[i];
      const Site own = sites[begin + slot], other{hit.primitive, hit.instance};
      marker.mark_pair(own, search.own.points[slot], other, search.found.points[i]);
    }
  });
}

}  // namespace

Contacts find_contacts(const World& world) {
  const Scene& scene = world.scene;
  const std::vector<Site> sites = sites_to_search(scene);
  const Survey found = survey(world, sites);
  Marker marker(world);
  compare_pairs(world, found.largest, marker);
  look_round_middles(world, sites, found.widest_error, marker);
  Contacts contacts{marker.take(), found.widest_error};
  const int count = int(contacts.marks.size());
  if (!world.bodies.solids.empty()) {
    for (int i = 0; i < count; ++i) {
      const RoundShape* shape = round_shape(world, i);
      const int surface = shape ? shape->surface : scene.triangles[i].surface;
      if (world.bodies.of_surface[surface].solid != kNone) contacts.marks[i] |= kBoundsSolid;
    }
  }
  if (std::ranges::count(contacts.marks, 0) == count) contacts.marks.clear();
  return contacts;
}

// A ray from the point leaves each solid that it starts in once more than it enters.
Enclosure enclosure_of(const World& world, Vec3f point) {
  if (world.bodies.solids.empty()) return {};
  const Ray<float> ray{point, kInfinity, normalize(Vec3f{0.137f, 0.914f, 0.383f})};
  Crossings crossings;
  world.accelerator.find_all(std::array{0}, &ray, crossings.hits);
  find_points(world, &ray, crossings);
  std::vector<int> exits(world.bodies.solids.size());
  for (size_t i = 0; i < crossings.hits.size(); ++i) {
    const Face face = face_of(crossings.hits[i].hit, crossings.points[i], ray.direction);
    const int solid = world.bodies.of_surface[face.surface].solid;
    if (solid == kNone || world.bodies.is_spare(face.hit.primitive)) continue;
    exits[solid] += face.is_entered == world.bodies.solids[solid].is_inside_out ? 1 : -1;
  }
  Enclosure enclosure;
  for (size_t solid = 0; solid < exits.size(); ++solid) {
    for (int i = 0; i < exits[solid]; ++i) enclosure.add(int(solid));
  }
  return enclosure;
}

}  // namespace delray::DELRAY_ISA
