// Shapes that are made of triangles.

#include "formats/common/format_table.h"
#include "formats/tungsten/primitives/primitive.h"

namespace delray::primitives {
namespace {

// The square about `center` with edges `u` and `v`, facing along their cross product or against it.
void add_square(Mesh& mesh, Vec3d center, Vec3d u, Vec3d v, bool against) {
  const auto first = int32_t(mesh.vertices.size());
  for (const Vec2f uv : {Vec2f{0, 0}, Vec2f{1, 0}, Vec2f{1, 1}, Vec2f{0, 1}}) {
    mesh.vertices.push_back({center + u * (uv.x - 0.5) + v * (uv.y - 0.5), {}, uv});
  }
  const int32_t second = first + (against ? 3 : 1), fourth = first + (against ? 1 : 3);
  mesh.triangles.push_back({{first, second, first + 2}, 0});
  mesh.triangles.push_back({{first, first + 2, fourth}, 0});
}

// From -1/2 to 1/2, with the format's texture coordinates. The quad lies in y = 0 and faces up.
std::shared_ptr<const Mesh> unit_quad() {
  auto mesh = std::make_shared<Mesh>();
  mesh->is_loaded = true;
  add_square(*mesh, {}, {1, 0, 0}, {0, 0, 1}, true);
  return mesh;
}

std::shared_ptr<const Mesh> unit_cube() {
  constexpr Vec3d kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  auto mesh = std::make_shared<Mesh>();
  mesh->is_loaded = true;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-0.5, 0.5}) {
      add_square(*mesh, kAxes[axis] * side, kAxes[(axis + 1) % 3], kAxes[(axis + 2) % 3], side < 0);
    }
  }
  return mesh;
}

Placement& place(Primitive& p, PrimitiveContext& context, std::shared_ptr<const Mesh> mesh) {
  p.placement =
      context.builder.add_mesh({.place = p.value.place(),
                                .mesh = std::move(mesh),
                                .transform = p.transform,
                                .surfaces = {},
                                .reverse = p.transform.mirrors(),  // a solid keeps its outside
                                .power = p.is_power ? p.surface.emission : kNone});
  return context.builder.mesh(p.placement);
}

std::shared_ptr<const Mesh> request_mesh(const Value& name, Assets& assets) {
  const std::optional<MeshFile> file = find_mesh_file(name);
  return file ? assets.request_mesh(name.place(), file->path, file->parse)
              : std::make_shared<Mesh>();
}

void read_mesh(Fields& fields, Primitive& p, PrimitiveContext& context) {
  Placement& placement =
      place(p, context, request_mesh(fields.required("file"), context.builder.assets));
  placement.smooth = fields["smooth"].flag(false);
  p.recompute_normals = fields["recompute_normals"].flag(false);
  fields.accept({"bsdf", "materials"});  // read once the file has been
  fields.accept_flags({"backface_culling"});
}

void complete_mesh(const Primitive& p, PrimitiveContext& context) {
  Placement& placement = context.builder.mesh(p.placement);
  const Mesh& mesh = *placement.mesh;
  placement.surfaces = context.surfaces.read_mesh_surfaces(p.value, mesh, p.surface);
  if (placement.smooth && (p.recompute_normals || !mesh.has_normals)) {
    placement.mesh = context.builder.assets.request_computed_normals(placement.mesh);
  }
}

Placement& place_plain(Fields& fields, Primitive& p, PrimitiveContext& context,
                       std::shared_ptr<const Mesh> mesh) {
  p.surface.material = context.materials.material(fields["bsdf"]);
  Placement& placement = place(p, context, std::move(mesh));
  placement.surfaces = {context.builder.add_surface(p.surface)};
  return placement;
}

void read_quad(Fields& fields, Primitive& p, PrimitiveContext& context) {
  static const std::shared_ptr<const Mesh> quad = unit_quad();
  p.surface.unit_tangents = false;
  place_plain(fields, p, context, quad).reverse = false;  // its front follows from its edges alone
}

void read_cube(Fields& fields, Primitive& p, PrimitiveContext& context) {
  static const std::shared_ptr<const Mesh> cube = unit_cube();
  place_plain(fields, p, context, cube);
}

}  // namespace

const PrimitiveType kMesh{read_mesh, complete_mesh, nullptr};
const PrimitiveType kQuad{read_quad, nullptr, nullptr};
const PrimitiveType kCube{read_cube, nullptr, nullptr};

}  // namespace delray::primitives
