#include "world/doubled_glass.h"

#include <algorithm>
#include <map>
#include <set>

#include "world/winding.h"

namespace delray {
namespace {

using Point = std::array<float, 3>;

// Of a face, which runs round it counter-clockwise as seen from outside.
struct Edge {
  std::pair<Point, Point> ends;  // in order
  bool is_forward;
};

// The two copies of a polygon may be cut along different diagonals, so it is taken whole.
struct Polygon {
  std::vector<int> triangles;
  std::set<Point> corners;
  std::vector<Edge> rim;
  double volume = 0;  // of the cone from the origin to it
};

Polygon polygon_of(const Scene& scene, int triangle) {
  std::array<Vec3d, 3> at{};
  const Triangle& own = scene.triangles[triangle];
  for (int i = 0; i < 3; ++i) at[i] = Vec3d::from(scene.vertices[own.vertices[i]].position);
  if (is_wound_inward(scene, own, cross(at[1] - at[0], at[2] - at[0]))) std::swap(at[1], at[2]);
  Polygon polygon{{triangle}, {}, {}, dot(at[0], cross(at[1], at[2])) / 6};
  const auto point = [&](int i) { return Point{float(at[i].x), float(at[i].y), float(at[i].z)}; };
  for (int i = 0; i < 3; ++i) {
    const Point from = point(i), to = point((i + 1) % 3);
    polygon.corners.insert(from);
    polygon.rim.push_back({std::minmax(from, to), from < to});
  }
  return polygon;
}

// For each edge, the polygons that have it, and whether they run along it forward.
using Users = std::map<std::pair<Point, Point>, std::vector<std::pair<size_t, bool>>>;

Users users_of_edges(const std::vector<Polygon>& polygons) {
  Users users;
  for (size_t i = 0; i < polygons.size(); ++i) {
    for (const Edge& edge : polygons[i].rim) users[edge.ends].emplace_back(i, edge.is_forward);
  }
  return users;
}

// In a doubled shell four triangles meet at an edge, unless it is a diagonal of only one copy.
std::vector<Polygon> join_across_diagonals(const std::vector<Polygon>& triangles) {
  const Users users = users_of_edges(triangles);
  std::vector<Polygon> polygons;
  std::vector<bool> taken(triangles.size());
  for (size_t start = 0; start < triangles.size(); ++start) {
    if (taken[start]) continue;
    taken[start] = true;
    Polygon& whole = polygons.emplace_back();
    for (std::vector<size_t> waiting{start}; !waiting.empty();) {
      const Polygon& part = triangles[waiting.back()];
      waiting.pop_back();
      whole.triangles.append_range(part.triangles);
      whole.corners.insert_range(part.corners);
      whole.volume += part.volume;
      for (const Edge& edge : part.rim) {
        const auto& sharers = users.at(edge.ends);
        if (sharers.size() != 2) {
          whole.rim.push_back(edge);
          continue;
        }
        for (const auto& [other, is_forward] : sharers) {
          if (!taken[other]) waiting.push_back(other);
          taken[other] = true;
        }
      }
    }
  }
  return polygons;
}

// The polygons that have a copy, and the triangles of that later copy.
struct Doubled {
  std::vector<Polygon> firsts;
  std::vector<std::vector<int>> seconds;
};

Doubled pair_up(std::vector<Polygon> polygons) {
  std::map<std::set<Point>, std::vector<Polygon*>> by_corners;
  for (Polygon& polygon : polygons) by_corners[polygon.corners].push_back(&polygon);
  Doubled doubled;
  for (const auto& [corners, copies] : by_corners) {
    if (copies.size() != 2 || copies[0]->rim.empty()) continue;
    const Edge& edge = copies[0]->rim.front();
    const auto is_reversed = [&](const Edge& other) {
      return other.ends == edge.ends && other.is_forward != edge.is_forward;
    };
    if (!std::ranges::any_of(copies[1]->rim, is_reversed)) continue;
    doubled.firsts.push_back(std::move(*copies[0]));
    doubled.seconds.push_back(std::move(copies[1]->triangles));
  }
  return doubled;
}

// Polygons that are joined by edges.
struct Shell {
  // Each, and whether it must be turned over to face the same way as the rest.
  std::vector<std::pair<size_t, bool>> members;
  bool is_closed = true;
  double volume = 0;

  void turn_over() {
    for (auto& [index, is_turned] : members) is_turned = !is_turned;
    volume = -volume;
  }
};

std::vector<Shell> closed_shells(const std::vector<Polygon>& polygons) {
  const Users users = users_of_edges(polygons);
  std::vector<Shell> shells;
  std::vector<bool> taken(polygons.size());
  for (size_t start = 0; start < polygons.size(); ++start) {
    if (taken[start]) continue;
    taken[start] = true;
    Shell shell{{{start, false}}};
    size_t turned = 0;
    for (size_t next = 0; next < shell.members.size(); ++next) {
      const auto [index, is_turned] = shell.members[next];
      turned += size_t(is_turned);
      shell.volume += (is_turned ? -1 : 1) * polygons[index].volume;
      for (const Edge& edge : polygons[index].rim) {
        const auto& sharers = users.at(edge.ends);
        shell.is_closed &= sharers.size() % 2 == 0;
        // Faces that agree run along their shared edge in opposite ways.
        for (const auto& [other, is_forward] : sharers) {
          if (!taken[other])
            shell.members.emplace_back(other, is_turned != (is_forward == edge.is_forward));
          taken[other] = true;
        }
      }
    }
    // Most of the first copies say whether it bounds a hollow.
    if (2 * turned > shell.members.size()) shell.turn_over();
    if (shell.is_closed) shells.push_back(std::move(shell));
  }
  return shells;
}

}  // namespace

std::vector<int> find_spare_copies(const Scene& scene, std::span<const int> triangles) {
  std::vector<Polygon> parts;
  parts.reserve(triangles.size());
  for (const int triangle : triangles) parts.push_back(polygon_of(scene, triangle));
  const Doubled doubled = pair_up(join_across_diagonals(parts));
  std::vector<Shell> shells = closed_shells(doubled.firsts);
  if (shells.empty()) return {};
  // The largest faces outward, whichever copies were written first.
  const auto size = [](const Shell& shell) { return std::abs(shell.volume); };
  if (std::ranges::max_element(shells, {}, size)->volume < 0) {
    std::ranges::for_each(shells, &Shell::turn_over);
  }
  std::vector<int> spare;
  for (const Shell& shell : shells) {
    for (const auto& [index, is_turned] : shell.members) {
      spare.append_range(is_turned ? doubled.firsts[index].triangles : doubled.seconds[index]);
    }
  }
  return spare;
}

}  // namespace delray
