#include "world/world.h"

#include <numbers>
#include <optional>

#include "shading/error_bounds.h"
#include "shading/textured_emitters.h"

namespace delray {
namespace {

constexpr float kSheetFraction = 5e-4f;  // of a surface's size

std::vector<bool> see_through_surfaces(const Bodies& bodies) {
  std::vector<bool> flags;
  flags.reserve(bodies.of_surface.size());
  for (const Body& body : bodies.of_surface) flags.push_back(body.see_through);
  return flags;
}

bool is_mixture(const std::vector<Material>& materials, int index) {
  const Material& material = materials[index];
  return material.kind == MaterialKind::mixed ||
         (material.kind == MaterialKind::smooth_coat && is_mixture(materials, material.first));
}

BumpAxes bump_axes_of(const Scene& scene, const Surface& surface) {
  const int bump = scene.materials[surface.material].bump;
  const Relief relief = bump == kNone ? Relief::steps : scene.textures[bump].relief;
  if (relief == Relief::steps) return surface.unit_tangents ? BumpAxes::unit : BumpAxes::per_uv;
  return relief == Relief::heights ? BumpAxes::tangent : BumpAxes::orthogonal;
}

SurfaceRecord<float> record_of(const World& world, const Surface& surface, const Body& body) {
  const bool has_media = surface.interior != kNone || surface.exterior != kNone;
  const std::vector<Texture>& textures = world.scene.textures;
  const Textured<float> emission = textured(textures, surface.emission);
  return {.material = surface.material,
          .bump = textured(textures, world.scene.materials[surface.material].bump).texture,
          .bump_axes = int(bump_axes_of(world.scene, surface)),
          .two_sided = world.scene.paths.two_sided &&
                       world.materials.optics[surface.material].transmits == 0,
          .front_medium = has_media ? surface.exterior : kSameMedium,
          .back_medium = has_media ? surface.interior : kSameMedium,
          .emits = surface.emission != kNone && mean(emission.constant) > 0,
          .cos_cone = std::max(surface.cos_cone, 0.0f),
          .emission = emission,
          .is_mixture = is_mixture(world.scene.materials, surface.material),
          .leaks = body.leaks,
          .sheet_thickness = body.see_through ? kSheetFraction * body.size : 0};
}

Emitter<float> flat_emitter(EmitterKind kind, const SurfaceRecord<float>& record, Vec3f corner,
                            Vec3f edge1, Vec3f edge2) {
  const Vec3d normal = cross(Vec3d::from(edge1), Vec3d::from(edge2));
  const Vec3f unit_normal = Vec3f::from(normalize(normal));
  const float fraction = kind == EmitterKind::triangle ? 0.5f
                         : kind == EmitterKind::disk   ? std::numbers::pi_v<float>
                                                       : 1.0f;
  const float error =
      portable::plane_error(portable::Vec::from(corner), portable::Vec::from(edge1),
                            portable::Vec::from(edge2), portable::Vec::from(unit_normal))
          .values()[0];
  return {corner,         int(kind), edge1,       record.cos_cone,
          edge2,          error,     unit_normal, fraction * float(length(normal)),
          record.emission};
}

struct FlatEmitter {
  Emitter<float> emitter;
  EmitterUv<float> uv;
};

// Along the triangle's edges from its corner `first`.
FlatEmitter spanned(const World& world, EmitterKind kind, const Triangle& triangle, int first) {
  const auto corner = [&](int i) {
    return world.scene.vertices[triangle.vertices[(first + i) % 3]];
  };
  const MeshVertex<float> a = corner(0), b = corner(1), c = corner(2);
  return {flat_emitter(kind, world.surfaces[triangle.surface], a.position, b.position - a.position,
                       c.position - a.position),
          {a.uv, {b.uv.x - a.uv.x, b.uv.y - a.uv.y}, {c.uv.x - a.uv.x, c.uv.y - a.uv.y}}};
}

// Two triangles that make up a parallelogram are sampled better, and sooner, as one light.
std::optional<FlatEmitter> joined(const World& world, const Triangle& a, const Triangle& b) {
  if (a.surface != b.surface) return {};
  for (int i = 0; i < 3; ++i) {
    const FlatEmitter whole = spanned(world, EmitterKind::parallelogram, a, i);
    const Emitter<float>& shape = whole.emitter;
    const float tolerance = 1e-5f * std::min(length(shape.edge1), length(shape.edge2));
    const auto meets = [&](int corner, Vec2f along) {
      const MeshVertex<float>& vertex = world.scene.vertices[b.vertices[corner % 3]];
      const Vec3f gap =
          vertex.position - shape.position - (shape.edge1 * along.x + shape.edge2 * along.y);
      const Vec2f uv = whole.uv.at(along);
      return length(gap) <= tolerance && std::abs(dot(gap, shape.normal)) <= shape.error / 2 &&
             (shape.radiance.texture == kNone ||
              std::abs(uv.x - vertex.uv.x) + std::abs(uv.y - vertex.uv.y) < 1e-6f);
    };
    for (int j = 0; j < 3; ++j) {
      if (meets(j, {1, 1}) && meets(j + 1, {0, 1}) && meets(j + 2, {1, 0})) return whole;
    }
  }
  return {};
}

void add_emitter(World& world, const Emitter<float>& emitter, const EmitterUv<float>& uv,
                 size_t first_primitive, size_t count) {
  std::fill_n(world.emitter_of_primitive.begin() + ptrdiff_t(first_primitive), count,
              int32_t(world.lights.emitters.size()));
  world.lights.emitters.push_back(emitter);
  world.lights.emitter_uvs.push_back(uv);
}

void add_triangle_emitters(World& world) {
  const std::vector<Triangle>& triangles = world.scene.triangles;
  for (size_t i = 0; i < triangles.size(); ++i) {
    if (world.surfaces[triangles[i].surface].emits == 0) continue;
    const auto whole =
        i + 1 < triangles.size() ? joined(world, triangles[i], triangles[i + 1]) : std::nullopt;
    const auto [emitter, uv] =
        whole ? *whole : spanned(world, EmitterKind::triangle, triangles[i], 0);
    add_emitter(world, emitter, uv, i, whole ? 2 : 1);
    if (whole) ++i;
  }
}

void add_round_emitters(World& world) {
  for (size_t i = 0; i < world.round_shapes.size(); ++i) {
    const RoundShape& shape = world.round_shapes[i];
    const SurfaceRecord<float>& record = world.surfaces[shape.surface];
    if (record.emits == 0) continue;
    Emitter<float> emitter = flat_emitter(EmitterKind::disk, record, shape.center,
                                          shape.x_axis * shape.radius, shape.y_axis * shape.radius);
    emitter.normal = shape.z_axis;
    emitter.error =
        portable::round_error(portable::Vec::from(shape.center), shape.radius).values()[0];
    if (i < world.scene.spheres.size()) {
      emitter.kind = int(EmitterKind::sphere);
      emitter.area *= 4;
    }
    add_emitter(world, emitter, {}, world.scene.triangles.size() + i, 1);
  }
}

}  // namespace

World::World(Scene loaded)
    : scene(std::move(loaded)),
      materials(scene.materials, scene.textures),
      bodies(scene, materials),
      accelerator(scene, see_through_surfaces(bodies)),
      round_shapes(scene.spheres) {
  round_shapes.insert(round_shapes.end(), scene.disks.begin(), scene.disks.end());
  for (size_t i = 0; i < scene.surfaces.size(); ++i) {
    surfaces.push_back(record_of(*this, scene.surfaces[i], bodies.of_surface[i]));
  }
  contacts = DELRAY_DISPATCH(find_contacts)(*this);

  emitter_of_primitive.resize(scene.triangles.size() + round_shapes.size());
  add_triangle_emitters(*this);
  add_round_emitters(*this);
  for (const PointLight& point : scene.points) {
    Emitter<float> emitter{};
    emitter.position = point.position;
    emitter.kind = int(EmitterKind::point);
    emitter.radiance = {point.intensity, kNone};
    if (mean(point.intensity) > 0) add_emitter(*this, emitter, {}, 0, 0);
  }
  lights.textures = scene.textures.data();
  survey_textures(lights);
  lights.tree = LightTree(lights.emitters);
  lights.environment = Environment(scene.skies, scene.suns, scene.textures);
}

}  // namespace delray
