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

void find_neighbours(const World& world, float widest_error, NeighbourSearch& search) {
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
  Crossings& found = search.found;
  world.accelerator.find_all(search.slots, search.probes.data(), found.hits);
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

}  // namespace delray::DELRAY_ISA
