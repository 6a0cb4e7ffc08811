#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/vector.h"
#include "shading/distant_lights.h"
#include "shading/material.h"
#include "shading/texture.h"

namespace delray {

// What a piece of geometry looks like. Its front is the side that its geometric normal points to.
struct Surface {
  int object = 0;  // index into Scene::object_names
  int material = 0;
  int emission = kNone;  // texture of the radiance that leaves the front
  float cos_cone = 0;    // it emits only where the cosine to the normal is larger
  // Media behind and in front. With both absent, a path that crosses keeps its medium.
  int interior = kNone, exterior = kNone;
  bool unit_tangents = true;  // Relief::steps slopes per unit length, rather than per unit of uv
  float rounding = 0;         // how far the few decimals of its file may have moved a point
};

template <class F>
struct MeshVertex {
  Vec3<F> position;
  Vec3<F> normal;  // of unit length, or zero for flat shading
  Vec2<F> uv;
};

// Counter-clockwise from the front, and of non-zero area.
struct Triangle {
  std::array<int32_t, 3> vertices;
  int32_t surface;
};

// One use of triangles that are stored once, in coordinates of their own. They emit no light.
template <class F>
struct Instance {
  Vec3<F> x, y, z, position;  // the images of the axes and of the origin
  F handedness;               // -1 if that mirrors them, else 1
  F error;                    // how far off rounding can put a point that is mapped there and back
  IntOf<F> first_triangle, triangle_count;
  IntOf<F> surface_shift;  // to be added to each triangle's surface
};

// With d the unit vector from the centre in the frame of the axes,
// u = atan2(d.y, d.x) / 2 pi + 1/2, and v = acos(d.z) / pi on a sphere, distance / radius on a
// disk. A disk's normal is its z axis.
struct RoundShape {
  Vec3f center;
  float radius;
  Vec3f x_axis, y_axis, z_axis;
  int32_t surface;
};

struct PointLight {
  Vec3f position;
  Vec3f intensity;  // per steradian
};

struct PathSettings {
  // Light counts if it reaches the camera over more than `min_bounces` segments and at most
  // `max_bounces`.
  int min_bounces = 0, max_bounces = 64;
  bool two_sided = true;
  // Drop directions that the geometric and shading normals put on different sides.
  bool consistency_checks = false;
};

// What things look like, which does not depend on where they are.
struct Looks {
  PathSettings paths;
  std::vector<Texture> textures;
  std::vector<Material> materials;
  std::vector<Vec3f> media;  // absorption per unit length
  std::vector<Surface> surfaces;
  std::vector<std::string> object_names;
  std::vector<Sky> skies;
  std::vector<Sun> suns;
};

// Where things are, in single precision.
struct Geometry {
  // A point p here is origin + p * unit in the scene's file. The origin is at or near the camera,
  // so that where the scene stands costs no accuracy. For the unit, see units.h.
  Vec3d origin{};
  float unit = 1;
  bool needs_unit = false;  // whether it could not be traced in its file's own

  std::vector<MeshVertex<float>> vertices;
  std::vector<Vec3f> colors;        // of the vertices; empty if no mesh has any
  std::vector<Triangle> triangles;  // those of instances come last, in the instances' order
  std::vector<Instance<float>> instances;
  std::vector<RoundShape> spheres, disks;

  std::vector<PointLight> points;

  size_t unshared_triangles() const {
    return instances.empty() ? triangles.size() : instances.front().first_triangle;
  }
};

// Plain data, with no camera. Every index is valid and every number finite.
struct Scene : Looks, Geometry {};

}  // namespace delray
