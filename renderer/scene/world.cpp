#include "scene/world.h"

#include <numbers>
#include <optional>

#include "scene/sky_survey.h"
#include "shading/camera_rays.h"
#include "shading/error_bounds.h"

namespace delray {
namespace {

std::vector<bool> see_through_surfaces(const Scene& scene, const MaterialTable& materials) {
  std::vector<bool> flags(scene.surfaces.size());
  for (size_t i = 0; i < flags.size(); ++i) {
    flags[i] = materials.recipes[scene.surfaces[i].material].see_through != 0;
  }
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

Finish<float> finish_of(const World& world, const Surface& surface) {
  const std::vector<Texture>& textures = world.scene.textures;
  const Textured<float> emission = textured(textures, surface.emission);
  return {.material = surface.material,
          .bump = textured(textures, world.scene.materials[surface.material].bump).texture,
          .bump_axes = int(bump_axes_of(world.scene, surface)),
          .two_sided = world.scene.paths.two_sided &&
                       world.materials.optics[surface.material].transmits == 0,
          .interior = surface.interior,
          .exterior = surface.exterior,
          .emits = surface.emission != kNone && mean(emission.constant) > 0,
          .cos_cone = std::max(surface.cos_cone, 0.0f),
          .emission = emission,
          .is_mixture = is_mixture(world.scene.materials, surface.material)};
}

Emitter<float> flat_emitter(EmitterKind kind, const Finish<float>& finish, Vec3f corner,
                            Vec3f edge1, Vec3f edge2) {
  const Vec3d normal = cross(Vec3d::from(edge1), Vec3d::from(edge2));
  const Vec3f unit_normal = Vec3f::from(normalize(normal));
  const float share = kind == EmitterKind::triangle ? 0.5f
                      : kind == EmitterKind::disk   ? std::numbers::pi_v<float>
                                                    : 1.0f;
  const float error =
      portable::plane_error(portable::Vec::from(corner), portable::Vec::from(edge1),
                            portable::Vec::from(edge2), portable::Vec::from(unit_normal))
          .values()[0];
  return {corner,         int(kind), edge1,       finish.cos_cone,
          edge2,          error,     unit_normal, share * float(length(normal)),
          finish.emission};
}

// Two triangles that make up a parallelogram are sampled better, and sooner, as one light.
std::optional<Emitter<float>> joined(const World& world, const Triangle& a, const Triangle& b) {
  const Finish<float>& finish = world.finishes[a.surface];
  if (a.surface != b.surface || finish.emission.texture != kNone) return {};
  const auto corner = [&](const Triangle& triangle, int i) {
    return world.scene.vertices[triangle.vertices[i % 3]].position;
  };
  for (int i = 0; i < 3; ++i) {
    const Vec3f edge1 = corner(a, i + 1) - corner(a, i), edge2 = corner(a, i + 2) - corner(a, i);
    const Emitter<float> whole =
        flat_emitter(EmitterKind::parallelogram, finish, corner(a, i), edge1, edge2);
    const float tolerance = 1e-5f * std::min(length(edge1), length(edge2));
    const auto meets = [&](Vec3f point, Vec3f offset) {
      const Vec3f gap = point - corner(a, i) - offset;
      return length(gap) <= tolerance && std::abs(dot(gap, whole.normal)) <= whole.error / 2;
    };
    for (int j = 0; j < 3; ++j) {
      if (meets(corner(b, j), edge1 + edge2) && meets(corner(b, j + 1), edge2) &&
          meets(corner(b, j + 2), edge1)) {
        return whole;
      }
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
    const Finish<float>& finish = world.finishes[triangles[i].surface];
    if (finish.emits == 0) continue;
    if (const auto whole = joined(world, triangles[i], triangles[(i + 1) % triangles.size()]);
        whole && i + 1 < triangles.size()) {
      add_emitter(world, *whole, {}, i++, 2);
      continue;
    }
    const MeshVertex<float>& a = world.scene.vertices[triangles[i].vertices[0]];
    const MeshVertex<float>& b = world.scene.vertices[triangles[i].vertices[1]];
    const MeshVertex<float>& c = world.scene.vertices[triangles[i].vertices[2]];
    add_emitter(world,
                flat_emitter(EmitterKind::triangle, finish, a.position, b.position - a.position,
                             c.position - a.position),
                {a.uv, {b.uv.x - a.uv.x, b.uv.y - a.uv.y}, {c.uv.x - a.uv.x, c.uv.y - a.uv.y}}, i,
                1);
  }
}

void add_round_emitters(World& world) {
  for (size_t i = 0; i < world.round_shapes.size(); ++i) {
    const RoundShape& shape = world.round_shapes[i];
    const Finish<float>& finish = world.finishes[shape.surface];
    if (finish.emits == 0) continue;
    Emitter<float> emitter = flat_emitter(EmitterKind::disk, finish, shape.center,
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
      accelerator(scene, see_through_surfaces(scene, materials)),
      filter(filter_quantiles(scene.camera.filter)),
      round_shapes(scene.spheres) {
  round_shapes.insert(round_shapes.end(), scene.disks.begin(), scene.disks.end());
  for (const Surface& surface : scene.surfaces) finishes.push_back(finish_of(*this, surface));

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
  lights.tree = LightTree(lights.emitters);
  lights.environment = Environment(scene.skies, scene.suns, scene.textures);
  lights.textures = scene.textures.data();
  if (!lights.environment.maps.empty())
    lights.environment.guide = DELRAY_DISPATCH(survey_sky)(*this);
}

}  // namespace delray
