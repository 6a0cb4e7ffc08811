#include "world/sites.h"

#include <algorithm>
#include <map>

#include "world/contacts.h"

namespace delray {
namespace {

constexpr int kMostRepeated = 1 << 17, kLeastOfUse = 4;

// The instances of each mesh, by its first triangle.
std::map<int, std::vector<int>> uses_of_meshes(const Scene& scene) {
  std::map<int, std::vector<int>> uses;
  for (int i = 0; i < std::ssize(scene.instances); ++i) {
    uses[scene.instances[i].first_triangle].push_back(i);
  }
  return uses;
}

std::vector<int> largest_triangles(const Scene& scene, const Instance<float>& use, int count) {
  std::vector<std::pair<float, int>> sizes;
  sizes.reserve(use.triangle_count);
  for (int i = use.first_triangle; i < use.first_triangle + use.triangle_count; ++i) {
    const auto [a, b, c] = triangle_corners(scene, {i, kNone});
    sizes.emplace_back(length(cross(b - a, c - a)), i);
  }
  std::vector<int> largest(std::min(count, use.triangle_count));
  std::ranges::partial_sort(sizes, sizes.begin() + std::ssize(largest), std::greater());
  for (size_t i = 0; i < largest.size(); ++i) largest[i] = sizes[i].second;
  return largest;
}

}  // namespace

std::vector<Site> sites_to_search(const Scene& scene) {
  std::vector<Site> sites(scene.triangles.size() + scene.spheres.size() + scene.disks.size());
  for (int i = 0; i < std::ssize(sites); ++i) sites[i] = {i, kNone};
  for (const auto& [first, uses] : uses_of_meshes(scene)) {
    const Instance<float>& use = scene.instances[uses.front()];
    for (Site& site : std::span(sites).subspan(first, use.triangle_count)) {
      site.instance = uses.front();
    }
    const int count = std::max(kMostRepeated / int(scene.instances.size()), kLeastOfUse);
    const std::vector<int> largest = largest_triangles(scene, use, count);
    for (const int instance : std::span(uses).subspan(1)) {
      for (const int triangle : largest) sites.push_back({triangle, instance});
    }
  }
  return sites;
}

void mark_shared_meshes(const Scene& scene, const Bodies& bodies,
                        std::span<const uint8_t> by_instance, std::vector<uint8_t>& by_primitive) {
  for (const auto& [first, uses] : uses_of_meshes(scene)) {
    const int count = scene.instances[uses.front()].triangle_count;
    const auto [low, high] = std::ranges::minmax(std::span(scene.triangles).subspan(first, count),
                                                 {}, &Triangle::surface);
    uint8_t of_all = 0;
    bool is_opaque = true;
    for (const int instance : uses) {
      of_all |= by_instance[instance];
      for (int surface = low.surface; surface <= high.surface; ++surface) {
        const Body& body = bodies.of_surface[surface + scene.instances[instance].surface_shift];
        if (body.is_glass()) of_all = kTouchedBoth;
        is_opaque &= body.is_opaque();
      }
    }
    for (uint8_t& mark : std::span(by_primitive).subspan(first, count)) {
      mark |= of_all;
      // A face that hides its neighbour in one use may show it in another.
      if (mark != 0 && !is_opaque) mark = kTouchedBoth;
    }
  }
}

}  // namespace delray
