#include "shading/directions.h"
#include "shading/error_bounds.h"
#include "world/surface_point.h"

namespace delray::DELRAY_ISA {
namespace {

// Triangle and RoundShape, as records.
template <class F>
struct Corners {
  IntOf<F> a, b, c, surface;
};
template <class F>
struct Round {
  Vec3<F> center;
  F radius;
  Vec3<F> x_axis, y_axis, z_axis;
  IntOf<F> surface;
};
static_assert(sizeof(Corners<float>) == sizeof(Triangle));
static_assert(sizeof(Round<float>) == sizeof(RoundShape));

DELRAY_INLINE Corners<Float> corners_of(const World& world, Int triangle) {
  return load(reinterpret_cast<const Corners<float>*>(world.scene.triangles.data()), triangle);
}

// Scaled first, so that squaring neither overflows nor underflows.
DELRAY_INLINE Vec direction_of(const Vec& v) { return normalize(v * (1.0f / largest(abs(v)))); }

// Tilts the shading normal. tangents(exact) gives the directions of u and v where `exact` is set,
// and elsewhere the axes of Relief::steps, in lengths of `unit`.
template <class Tangents>
DELRAY_INLINE void apply_bump(const World& world, SurfacePoint<Float>& point, float unit,
                              Tangents tangents) {
  const SurfaceRecord<Float> record = load(world.surfaces.data(), point.surface);
  const Mask bumpy = record.bump != kNone;
  if (!any(bumpy)) return;
  const Vec slopes = fetch_texels(world.scene.textures.data(), record.bump, point.uv, bumpy,
                                  Vec::all(0.0f), [](const Texture& texture, Vec2f uv) {
                                    const Vec2f slope = bump_slopes(texture, uv);
                                    return Vec3f{slope.x, slope.y, 0};
                                  });
  const Vec& normal = point.shading_normal;
  const Mask exact = record.bump_axes >= int(BumpAxes::tangent);
  const auto axis = [&](const Vec& given) {
    const Vec flat = given - normal * dot(normal, given);
    return select(
        exact, direction_of(flat),
        flat * select(record.bump_axes == int(BumpAxes::unit), 1.0f / length(given), unit));
  };
  const std::array<Vec, 2> along = tangents(exact);
  const Vec u = axis(along[0]), slanted = axis(along[1]), square = cross(normal, u);
  const Vec v = select(record.bump_axes == int(BumpAxes::orthogonal),
                       square * copy_sign(1.0f, dot(square, slanted)), slanted);
  const Vec tilted = cross(u + normal * slopes.x, v + normal * slopes.y);
  const Float size = length(tilted);
  const Vec bumped = tilted / copy_sign(size, dot(tilted, normal));
  // The shading normal says which side is the outside, and a bump must not change that.
  const Mask keeps_side =
      dot(bumped, point.geometric_normal) * dot(normal, point.geometric_normal) > 0.0f;
  point.shading_normal = select(bumpy & is_finite(size) & keeps_side, bumped, normal);
}

// A triangle's shape in the world.
template <class F>
struct Facet {
  Vec3<F> corner, edge1, edge2;
  Vec3<F> normal_a, normal_b, normal_c;
  F handedness, error;  // as in Instance
  IntOf<F> surface;
};

Facet<Float> placed(const Facet<Float>& own, const Instance<Float>& instance) {
  const auto vector = [&](const Vec& v) {
    return instance.x * v.x + instance.y * v.y + instance.z * v.z;
  };
  const Vec x = cross(instance.y, instance.z), y = cross(instance.z, instance.x),
            z = cross(instance.x, instance.y);
  const auto normal = [&](const Vec& n) {
    const Vec turned = x * n.x + y * n.y + z * n.z;
    const Float size = length(turned);
    return only(size > 0.0f, turned * (instance.handedness / size));
  };
  return {vector(own.corner) + instance.position,
          vector(own.edge1),
          vector(own.edge2),
          normal(own.normal_a),
          normal(own.normal_b),
          normal(own.normal_c),
          instance.handedness,
          instance.error,
          own.surface + instance.surface_shift};
}

// Moves a point that is within rounding of an edge inward. A ray that leaves it then starts on the
// right side of the next wall too.
DELRAY_INLINE Vec2<Float> clear_of_edges(const Facet<Float>& facet, Float twice_area, Float u,
                                         Float v) {
  const Float size1 = largest(abs(facet.edge1)), size2 = largest(abs(facet.edge2));
  const Float rounding = 0x1p-19f * (largest(abs(facet.corner)) + max(size1, size2)) + facet.error;
  const Float per_length = rounding / max(twice_area, 1e-37f), w = 1.0f - u - v;
  if (!any(min(min(u, v), w) < per_length * (size1 + size2))) return {u, v};
  const auto clear = [&](Float weight, Float opposite_side) {
    return max(weight, min(per_length * opposite_side, 0.2f));
  };
  const Vec weights{clear(u, size2), clear(v, size1),
                    clear(w, largest(abs(facet.edge2 - facet.edge1)))};
  const Mask moved = (weights.x != u) | (weights.y != v) | (weights.z != w);
  const Float scale = select(moved, 1.0f / (weights.x + weights.y + weights.z), 1.0f);
  return {weights.x * scale, weights.y * scale};
}

SurfacePoint<Float> on_triangle(const World& world, Int index, const Hit<Float>& hit) {
  const Corners<Float> corners = corners_of(world, index);
  const MeshVertex<Float> a = load(world.scene.vertices.data(), corners.a);
  const MeshVertex<Float> b = load(world.scene.vertices.data(), corners.b);
  const MeshVertex<Float> c = load(world.scene.vertices.data(), corners.c);
  Facet<Float> facet{a.position,
                     b.position - a.position,
                     c.position - a.position,
                     a.normal,
                     b.normal,
                     c.normal,
                     1.0f,
                     0.0f,
                     corners.surface};
  if (const Mask shared = hit.instance != kNone; any(shared)) {
    facet = select(shared, placed(facet, load(world.scene.instances.data(), max(hit.instance, 0))),
                   facet);
  }
  const Vec &edge1 = facet.edge1, &edge2 = facet.edge2;
  const Vec2<Float> step1{b.uv.x - a.uv.x, b.uv.y - a.uv.y},
      step2{c.uv.x - a.uv.x, c.uv.y - a.uv.y};

  SurfacePoint<Float> point;
  const Vec area = cross(edge1, edge2);
  const Vec2<Float> inside = clear_of_edges(facet, largest(abs(area)), hit.u, hit.v);
  point.position = facet.corner + (edge1 * inside.x + edge2 * inside.y);
  point.geometric_normal = select(largest(abs(area)) > 0.0f, direction_of(area) * facet.handedness,
                                  Vec{0.0f, 0.0f, 1.0f});
  point.error = plane_error(facet.corner, edge1, edge2, point.geometric_normal) + facet.error;
  const Vec smooth =
      facet.normal_a * (1.0f - hit.u - hit.v) + facet.normal_b * hit.u + facet.normal_c * hit.v;
  point.shading_normal =
      select(dot(smooth, smooth) > 1e-12f, normalize(smooth), point.geometric_normal);
  point.uv = {a.uv.x + step1.x * hit.u + step2.x * hit.v,
              a.uv.y + step1.y * hit.u + step2.y * hit.v};
  point.surface = facet.surface;
  apply_bump(world, point, world.scene.unit, [&](Mask exact) {
    // Relief::steps leaves a triangle flat if it covers next to nothing of the texture.
    const Float determinant = step1.x * step2.y - step2.x * step1.y;
    const Float scale = select(exact, only(determinant != 0.0f, copy_sign(1.0f, determinant)),
                               only(abs(determinant) >= 1e-6f, 1.0f / determinant));
    return std::array{(edge1 * step2.y - edge2 * step1.y) * scale,
                      (edge2 * step1.x - edge1 * step2.x) * scale};
  });
  return point;
}

SurfacePoint<Float> on_round_shape(const World& world, Int index, const Ray<Float>& ray,
                                   const Hit<Float>& hit) {
  const Round<Float> shape =
      load(reinterpret_cast<const Round<float>*>(world.round_shapes.data()), index);
  const Mask sphere = index < int(world.scene.spheres.size());
  const Basis axes{shape.x_axis, shape.y_axis, shape.z_axis};
  // Projecting back onto the shape removes the error that grows with the ray's length.
  const Vec rough = (ray.origin - shape.center + ray.direction * hit.distance) / shape.radius;
  // A sphere may be smaller than the rounding of its centre.
  const Vec outward = normalize(rough);
  const Mask is_resolved = dot(outward, outward) > 0.5f;
  const Vec unit = select(sphere, select(is_resolved & is_finite(outward.x), outward, axes.x),
                          rough - axes.z * dot(rough, axes.z));
  const Vec local = axes.to_local(unit);

  SurfacePoint<Float> point;
  point.position = shape.center + unit * shape.radius;
  point.error = round_error(shape.center, shape.radius);
  point.geometric_normal = point.shading_normal = select(sphere, unit, axes.z);
  point.uv = round_uv(sphere, local);
  point.surface = shape.surface;
  apply_bump(world, point, 1, [&](Mask exact) {
    // The axes of Relief::steps lean toward a sphere's pole, and ignore which way u runs round.
    const Vec around =
        select(sphere | exact, axes.to_world({-local.y, local.x, only(!exact, local.z)}),
               cross(axes.z, unit));
    const Vec down = select(exact, unit * local.z - axes.z, cross(unit, around));
    return std::array{around, select(sphere, down, unit)};
  });
  return point;
}

}  // namespace

SurfacePoint<Float> surface_point(const World& world, const Ray<Float>& ray,
                                  const Hit<Float>& hit) {
  const Int round_index = hit.primitive - int(world.scene.triangles.size());
  const Mask round = round_index >= 0;
  if (all(round)) return on_round_shape(world, round_index, ray, hit);
  SurfacePoint<Float> point = on_triangle(world, select(round, Int(0), hit.primitive), hit);
  if (any(round))
    point = select(round, on_round_shape(world, max(round_index, 0), ray, hit), point);
  return point;
}

Color vertex_color(const World& world, const Hit<Float>& hit) {
  const Mask on_mesh = hit.primitive < int(world.scene.triangles.size());
  const Corners<Float> corners = corners_of(world, select(on_mesh, hit.primitive, Int(0)));
  const auto at = [&](Int vertex) { return gather(world.scene.colors.data(), vertex); };
  const Color color =
      at(corners.a) * (1.0f - hit.u - hit.v) + at(corners.b) * hit.u + at(corners.c) * hit.v;
  return select(on_mesh, max(color, Color::all(0.0f)), Color::all(1.0f));
}

}  // namespace delray::DELRAY_ISA
