#include <numeric>

#include "world/neighbours.h"

namespace delray::DELRAY_ISA {

void find_points(const World& world, const Ray<float>* rays, Crossings& crossings) {
  const int count = int(crossings.hits.size());
  crossings.points.resize(count);
  for (int i = 0; i < count; i += kLanes) {
    const Int index = min(Int::iota(i), count - 1);
    const Crossing<Float> crossing = load(crossings.hits.data(), index);
    store(surface_point(world, load(rays, crossing.slot), crossing.hit), crossings.points.data(),
          index);
  }
}

namespace {

void aim_probes(const World& world, float widest_error, NeighbourSearch& search) {
  const std::vector<Body>& bodies = world.bodies.of_surface;
  search.probes.clear();
  for (const SurfacePoint<float>& point : search.own.points) {
    const Body& body = bodies[point.surface];
    const float reach = point.error + contact_gap(body, point.error, body, widest_error);
    search.probes.push_back(
        {point.position + point.geometric_normal * reach, 2 * reach, -point.geometric_normal});
  }
  search.slots.resize(search.probes.size());
  std::iota(search.slots.begin(), search.slots.end(), 0);
}

void keep_contacts(const World& world, NeighbourSearch& search) {
  const std::vector<Body>& bodies = world.bodies.of_surface;
  Crossings& found = search.found;
  find_points(world, search.probes.data(), found);

  size_t kept = 0;
  for (size_t i = 0; i < found.hits.size(); ++i) {
    if (!is_in_contact(bodies, search.own.points[found.hits[i].slot], found.points[i])) continue;
    found.hits[kept] = found.hits[i];
    found.points[kept++] = found.points[i];
  }
  found.hits.resize(kept);
  found.points.resize(kept);
}

}  // namespace

void find_neighbours(const World& world, float widest_error, NeighbourSearch& search) {
  aim_probes(world, widest_error, search);
  world.accelerator.find_all(search.slots, search.probes.data(), search.found.hits);
  keep_contacts(world, search);
}

void find_other_faces(const World& world, float widest_error, NeighbourSearch& search) {
  aim_probes(world, widest_error, search);
  world.accelerator.find_others(search.slots, search.probes.data(), search.own.hits.data(),
                                search.found.hits);
  keep_contacts(world, search);
}

}  // namespace delray::DELRAY_ISA
