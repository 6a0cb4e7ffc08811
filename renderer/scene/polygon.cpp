#include <algorithm>

#include "scene/mesh.h"

namespace delray {
namespace {

// Cuts off one convex corner after another whose triangle holds no other corner.
class EarClipper {
 public:
  EarClipper(std::span<const Vec3d> corners, Vec3d normal)
      : corners_(corners), normal_(normal), links_(corners.size()) {
    const int count = int(corners.size());
    for (int i = 0; i < count; ++i) links_[i] = {(i + count - 1) % count, (i + 1) % count};
    for (int i = 0; i < count; ++i) {
      if (bend(i) <= 0) blockers_.push_back(i);
    }
  }

  void run(std::vector<std::array<int, 3>>& triangles) {
    int corner = 1;
    bool crosses_itself = false;
    for (size_t left = corners_.size(), misses = 0; left >= 3;) {
      // A polygon that crosses itself can run out of ears. It is then cut as it comes.
      crosses_itself |= misses == left;
      const Link link = links_[corner];
      if (left == 3 || crosses_itself || is_ear(corner)) {
        triangles.push_back({link.previous, corner, link.next});
        cut(corner);
        --left;
        misses = 0;
      } else {
        ++misses;
      }
      corner = link.next;
    }
  }

 private:
  struct Link {
    int previous, next;
  };

  // Positive where a, b, c wind as the polygon does.
  double winding(int a, int b, int c) const {
    return dot(cross(corners_[b] - corners_[a], corners_[c] - corners_[a]), normal_);
  }
  double bend(int i) const { return winding(links_[i].previous, i, links_[i].next); }
  bool coincide(int a, int b) const { return length(corners_[a] - corners_[b]) == 0; }

  bool is_ear(int b) const {
    const int a = links_[b].previous, c = links_[b].next;
    if (coincide(a, b) || coincide(b, c) || coincide(a, c)) return true;
    return bend(b) > 0 && std::ranges::none_of(blockers_, [&](int p) {
             // A hole is joined to the outline by an edge that is walked twice.
             return winding(a, b, p) >= 0 && winding(b, c, p) >= 0 && winding(c, a, p) >= 0 &&
                    !coincide(p, a) && !coincide(p, b) && !coincide(p, c);
           });
  }

  void cut(int corner) {
    const Link link = links_[corner];
    links_[link.previous].next = link.next;
    links_[link.next].previous = link.previous;
    std::erase_if(blockers_,
                  [&](int i) { return i == corner || i == link.previous || i == link.next; });
    for (const int i : {link.previous, link.next}) {
      if (bend(i) <= 0) blockers_.push_back(i);
    }
  }

  std::span<const Vec3d> corners_;
  Vec3d normal_;
  std::vector<Link> links_;
  std::vector<int> blockers_;  // only corners that are not convex can lie inside an ear
};

}  // namespace

void triangulate(std::span<const Vec3d> corners, std::vector<std::array<int, 3>>& triangles) {
  const int count = int(corners.size());
  const auto fan_area = [&](int i) {
    return cross(corners[i] - corners[0], corners[i + 1] - corners[0]);
  };
  Vec3d normal{};
  for (int i = 1; i + 1 < count; ++i) normal += fan_area(i);
  // A fan is exact whenever none of its triangles winds backward.
  for (int i = 1; i + 1 < count; ++i) {
    if (dot(fan_area(i), normal) < 0) return EarClipper(corners, normal).run(triangles);
  }
  for (int i = 1; i + 1 < count; ++i) triangles.push_back({0, i, i + 1});
}

}  // namespace delray
