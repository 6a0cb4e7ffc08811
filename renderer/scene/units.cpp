#include "scene/units.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>

#include "core/threads.h"
#include "scene/limits.h"
#include "scene/mesh.h"
#include "scene/transform.h"

namespace delray {
namespace {

// A scene within these is left as it is. Details are up to 2^24 times smaller than their reach.
constexpr double kLeastReach = 0x1p-14, kMostReach = 0x1p30;

void multiply(float& value, double factor) {
  value = float(std::clamp(value * factor, -limits::kRadiance, limits::kRadiance));
}

void multiply(Vec3f& vector, double factor) {
  for (int axis = 0; axis < 3; ++axis) multiply(vector[axis], factor);
}

void scale(Scene& scene, double factor) {
  for (MeshVertex<float>& vertex : scene.vertices) multiply(vertex.position, factor);
  for (Instance<float>& instance : scene.instances) {
    multiply(instance.position, factor);
    multiply(instance.error, factor);
  }
  for (std::vector<RoundShape>* shapes : {&scene.spheres, &scene.disks}) {
    for (RoundShape& shape : *shapes) {
      multiply(shape.center, factor);
      multiply(shape.radius, factor);
    }
  }
  for (PointLight& light : scene.points) {
    multiply(light.position, factor);
    multiply(light.intensity, factor * factor);
  }
  scene.unit = float(1 / factor);
  for (Vec3f& absorption : scene.media) absorption = absorption_in(scene, absorption);
}

}  // namespace

Reach reach_of(const Scene& scene) {
  Reach reach;
  const auto include = [&](double distance) {
    reach.least = reach.most == 0 ? distance : std::min(reach.least, distance);
    reach.most = std::max(reach.most, distance);
  };
  const auto reach_of_triangle = [&](const Triangle& triangle) {
    const auto corner = [&](int i) {
      return longest_component(scene.vertices[triangle.vertices[i]].position);
    };
    return std::max({corner(0), corner(1), corner(2)});
  };
  const std::span triangles(scene.triangles);
  const auto extremes =
      map_blocks(int(scene.unshared_triangles()), kMeshBlock, [&](int begin, int end) {
        return std::ranges::minmax(triangles.subspan(begin, end - begin) |
                                   std::views::transform(reach_of_triangle));
      });
  for (const auto [least, most] : extremes) {
    include(least);
    include(most);
  }

  // Uses of one mesh follow each other.
  int measured = kNone;
  double radius = 0;
  for (const Instance<float>& use : scene.instances) {
    if (std::exchange(measured, use.first_triangle) != use.first_triangle) {
      radius = 0;
      for (const Triangle& triangle : triangles.subspan(use.first_triangle, use.triangle_count)) {
        radius = std::max<double>(radius, reach_of_triangle(triangle));
      }
    }
    include(longest_component(use.position) +
            radius *
                (longest_component(use.x) + longest_component(use.y) + longest_component(use.z)));
  }
  for (const std::vector<RoundShape>* shapes : {&scene.spheres, &scene.disks}) {
    for (const RoundShape& shape : *shapes) include(longest_component(shape.center) + shape.radius);
  }
  return reach;
}

void choose_unit(Scene& scene) {
  const Reach reach = reach_of(scene);
  if (reach.most == 0 || (reach.least >= kLeastReach && reach.most <= kMostReach)) return;
  scene.needs_unit = reach.most <= 0x1p-33 || reach.most >= 0x1p40;
  const double factor =
      std::min(1 / std::sqrt(reach.least * reach.most), 32 * kMostReach / reach.most);
  scale(scene, std::exp2(std::floor(std::log2(factor))));
}

Camera camera_in(const Scene& scene, const Shot& shot) {
  Camera camera = shot.camera;
  camera.position = Vec3f::from((shot.position - scene.origin) / double(scene.unit));
  for (float* length : {&camera.aperture_radius, &camera.focus_distance, &camera.cat_eye}) {
    multiply(*length, 1 / double(scene.unit));
  }
  return camera;
}

Vec3f absorption_in(const Scene& scene, Vec3f absorption) {
  multiply(absorption, scene.unit);
  return absorption;
}

}  // namespace delray
