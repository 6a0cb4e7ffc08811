// Shapes that are made of triangles.

#include <numbers>

#include "scene/primitives/primitive.h"

namespace delray::primitives {
namespace {

using std::numbers::pi;

void read_mesh(Fields& fields, Primitive& p, Stage& stage) {
  Placement& placement = stage.place(p, stage.assets.request_mesh(fields.required("file")));
  placement.smooth = fields["smooth"].flag(false);
  p.recompute_normals = fields["recompute_normals"].flag(false);
  fields.accept({"bsdf", "materials"});  // read once the file has been
  fields.accept_flags({"backface_culling"});
}

void complete_mesh(const Primitive& p, Stage& stage) {
  Placement& placement = stage.placements[p.placement];
  const Mesh& mesh = *placement.mesh;
  placement.surfaces = stage.surfaces.read_mesh_surfaces(p.value, mesh, p.surface);
  if (placement.smooth && (p.recompute_normals || !mesh.has_normals)) {
    placement.mesh = stage.assets.request_computed_normals(placement.mesh);
  }
}

Placement& place_plain(Fields& fields, Primitive& p, Stage& stage,
                       std::shared_ptr<const Mesh> mesh) {
  p.surface.material = stage.materials.material(fields["bsdf"]);
  Placement& placement = stage.place(p, std::move(mesh));
  placement.surfaces = {stage.surfaces.add(p.surface)};
  return placement;
}

void read_quad(Fields& fields, Primitive& p, Stage& stage) {
  static const std::shared_ptr<const Mesh> quad = unit_quad();
  p.surface.unit_tangents = false;
  place_plain(fields, p, stage, quad).reverse = false;  // its front follows from its edges alone
}

void read_cube(Fields& fields, Primitive& p, Stage& stage) {
  static const std::shared_ptr<const Mesh> cube = unit_cube();
  place_plain(fields, p, stage, cube);
}

void finish(const Primitive& p, Stage& stage) {
  stage.spread(p, pi * stage.placements[p.placement].area);
}

}  // namespace

const PrimitiveType kMesh{read_mesh, finish, complete_mesh};
const PrimitiveType kQuad{read_quad, finish};
const PrimitiveType kCube{read_cube, finish};

}  // namespace delray::primitives
