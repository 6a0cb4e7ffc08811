#include "scene/read_primitives.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/placement.h"
#include "scene/read_surfaces.h"

namespace delray {
namespace {

using std::numbers::pi;

enum class Type { mesh, quad, cube, sphere, disk, point, infinite_sphere, infinite_sphere_cap };
constexpr std::string_view kTypes[] = {
    "mesh", "quad", "cube", "sphere", "disk", "point", "infinite_sphere", "infinite_sphere_cap"};

// A primitive as it is read, before the files are.
struct Primitive {
  Value value;
  Type type = Type::mesh;
  Transform transform;
  Surface surface;        // its emission is not yet scaled
  bool is_power = false;  // whether the emission is for the whole primitive
  double cap_angle = 0;
  int placement = kNone;
  bool recompute_normals = false;
};

class PrimitiveReader {
 public:
  PrimitiveReader(const Pivots& pivots, Vec3d camera, MaterialReader& materials, Assets& assets,
                  Report& report, Scene& scene)
      : pivots_(pivots),
        camera_(camera),
        materials_(materials),
        assets_(assets),
        scene_(scene),
        surfaces_(materials, assets, report, scene) {}

  void read_all(const Value& list) {
    for (const Value& item : list.items()) read(Fields(item));
    assets_.load();
    for (const Primitive& primitive : primitives_) {
      if (primitive.type == Type::mesh) complete_mesh(primitive);
    }
    assets_.load();
    for (Placement& placement : placements_) {
      placement.emits = std::ranges::any_of(
          placement.surfaces, [&](int i) { return emits(scene_.surfaces[i].emission); });
    }
    place_meshes(placements_, scene_);
    for (const Primitive& primitive : primitives_) finish(primitive);
    for (Surface& surface : scene_.surfaces) {
      if (!emits(surface.emission)) surface.emission = kNone;
    }
  }

 private:
  void read(Fields fields) {
    const auto type = fields.required("type").choice(
        kTypes, {"skydome", "curves", "cylinder", "instances", "minecraft_map"});
    if (!type) return;
    Primitive& p = primitives_.emplace_back();
    p.value = fields.self();
    p.type = Type(*type);
    p.transform = read_transform(fields["transform"]);
    p.transform.position -= camera_;
    if (!is_in_range(p.transform.position)) {
      p.value.fail(fmt::format("it lies over {:g} from the camera", limits::kMagnitude));
    }
    p.surface.object = int(scene_.object_names.size());
    scene_.object_names.push_back(fields["name"].text(p.value.path()));

    const Value power = fields["power"];
    if (power && fields["emission"]) power.note("it takes the place of emission");
    p.is_power = bool(power);
    surfaces_.read_emission(power ? power : fields["emission"], p.surface);
    surfaces_.read_media(fields, p.surface);
    read_own_keys(fields, p);
    if (const Value bump = p.value.member("bump"))
      bump.note("it has no effect here; a bump belongs to the bsdf");
    fields.accept_retired({"bump", "bump_strength"});
    fields.finish();
  }

  void read_own_keys(Fields& fields, Primitive& p) {
    fields.accept({"emission"});
    fields.accept_retired({"bsdf"});  // of a light without a surface
    switch (p.type) {
      case Type::mesh:
        read_mesh(fields, p);
        break;
      case Type::quad:
      case Type::cube:
        p.surface.material = materials_.material(fields["bsdf"]);
        p.surface.unit_tangents = p.type == Type::cube;
        place(p, p.type == Type::cube ? cube_ : quad_).surfaces = {surfaces_.add(p.surface)};
        break;
      case Type::disk:
        if (const double angle = fields["cone_angle"].number(90, {0, 90}); angle < 90) {
          p.surface.cos_cone = float(std::cos(radians(angle)));
        }
        [[fallthrough]];
      case Type::sphere:
        p.surface.material = materials_.material(fields["bsdf"]);
        p.surface.unit_tangents = p.type == Type::disk;
        break;
      case Type::infinite_sphere_cap:
        p.cap_angle = radians(fields["cap_angle"].number(10, {1e-3, 180}));
        follow_pivot(fields["skydome"], p);
        [[fallthrough]];
      case Type::infinite_sphere:
        fields.accept_flags({"sample"});
        break;
      case Type::point:
        break;
    }
  }

  // The name stays behind in scenes whose skydome has been replaced, so a miss is no error.
  void follow_pivot(const Value& name, Primitive& p) const {
    if (name.text().empty()) return;
    const auto found = pivots_.find(name.text());
    if (found == pivots_.end())
      return name.note("no primitive has this name, so the cap's own transform is used");
    p.transform = found->second;
  }

  void read_mesh(Fields& fields, Primitive& p) {
    place(p, assets_.request_mesh(fields.required("file"))).smooth = fields["smooth"].flag(false);
    p.recompute_normals = fields["recompute_normals"].flag(false);
    fields.accept({"bsdf", "materials"});  // read once the file has been
    fields.accept_flags({"backface_culling"});
  }

  Placement& place(Primitive& p, std::shared_ptr<const Mesh> mesh) {
    p.placement = int(placements_.size());
    Placement& placement = placements_.emplace_back();
    placement.primitive = p.value;
    placement.mesh = std::move(mesh);
    placement.transform = p.transform;
    // A mirrored solid keeps its outside. A quad's front follows from its edges alone.
    placement.reverse = p.type != Type::quad && p.transform.mirrors();
    return placement;
  }

  void complete_mesh(const Primitive& p) {
    Placement& placement = placements_[p.placement];
    const Mesh& mesh = *placement.mesh;
    placement.surfaces = surfaces_.read_mesh_surfaces(p.value, mesh, p.surface);
    if (placement.smooth && (p.recompute_normals || !mesh.has_normals)) {
      placement.mesh = assets_.request_computed_normals(placement.mesh);
    }
  }

  bool emits(int texture) const {
    return texture != kNone && mean(average(scene_.textures[texture])) > 0;
  }

  // Turns a power into radiance or intensity, given the measure that it is spread over.
  void spread(const Primitive& p, double measure) {
    if (!p.is_power) return;
    Texture& texture = scene_.textures[p.surface.emission];
    for (Vec3f* color : {&texture.color, &texture.off_color}) {
      const Vec3d scaled = measure > 0 ? Vec3d::from(*color) / measure : Vec3d{};
      if (length(scaled) > limits::kRadiance) return p.value.fail("it is too small for its power");
      *color = Vec3f::from(scaled);
    }
  }

  // What a light without texture coordinates emits.
  Vec3f plain_emission(const Primitive& p) const {
    return look_up(scene_.textures[p.surface.emission], {});
  }

  void finish(const Primitive& p) {
    const Transform& t = p.transform;
    if (p.placement != kNone) return spread(p, pi * placements_[p.placement].area);
    if (p.type == Type::sphere) return finish_sphere(p);
    if (p.type == Type::disk) return finish_disk(p);
    if (!emits(p.surface.emission)) return;
    if (p.type == Type::point) {
      spread(p, 4 * pi);
      scene_.points.push_back({Vec3f::from(t.position), plain_emission(p)});
    } else if (p.type == Type::infinite_sphere) {
      spread(p, 4 * pi);
      scene_.textures[p.surface.emission].clamp_v = true;  // the poles are not neighbours
      const Transform axes = t.rigid();
      scene_.skies.push_back(
          {p.surface.emission, Vec3f::from(axes.x), Vec3f::from(axes.y), Vec3f::from(axes.z)});
    } else {
      if (length(t.y) == 0) p.value.fail("its transform leaves it no direction");
      spread(p, 4 * pi * std::pow(std::sin(p.cap_angle / 2), 2));
      scene_.suns.push_back(
          {Vec3f::from(unit_or_zero(t.y)), float(p.cap_angle), plain_emission(p)});
    }
  }

  void finish_sphere(const Primitive& p) {
    const Transform& t = p.transform;
    const auto [least, radius] = std::minmax({length(t.x), length(t.y), length(t.z)});
    if (least < 0.99 * radius) p.value.note("it stays round, with the largest scale as its radius");
    spread(p, pi * 4 * pi * radius * radius);
    add_round(p, radius, t.rigid(), scene_.spheres);
  }

  void finish_disk(const Primitive& p) {
    const Transform& t = p.transform;
    const auto [least, radius] = std::minmax({length(t.x), length(t.z)});
    if (least < 0.99 * radius) p.value.note("it stays round, with the larger scale as its radius");
    spread(p, pi * pi * radius * radius);
    // The format measures u in the basis of Duff et al. 2017, from its second axis to its first.
    const Vec3d n = unit_or_zero(length(t.y) > 0 ? t.y : cross(t.z, t.x));
    const double sign = n.z < 0 ? -1 : 1, a = -1 / (sign + n.z), b = n.x * n.y * a;
    const Vec3d first{1 + sign * n.x * n.x * a, sign * b, -sign * n.x};
    const Vec3d second{b, sign + n.y * n.y * a, -n.y};
    add_round(p, length(n) > 0 ? radius : 0, {second, first, n}, scene_.disks);
  }

  void add_round(const Primitive& p, double radius, const Transform& axes,
                 std::vector<RoundShape>& shapes) {
    if (radius < kPositive.low) return p.value.note("it has no area, and is left out");
    shapes.push_back({Vec3f::from(p.transform.position), float(radius), Vec3f::from(axes.x),
                      Vec3f::from(axes.y), Vec3f::from(axes.z), surfaces_.add(p.surface)});
  }

  const Pivots& pivots_;
  Vec3d camera_;
  MaterialReader& materials_;
  Assets& assets_;
  Scene& scene_;
  SurfaceReader surfaces_;
  std::shared_ptr<const Mesh> quad_ = unit_quad(), cube_ = unit_cube();
  std::vector<Primitive> primitives_;
  std::vector<Placement> placements_;
};

}  // namespace

void read_primitives(const Value& list, const Pivots& pivots, Vec3d camera,
                     MaterialReader& materials, Assets& assets, Report& report, Scene& scene) {
  PrimitiveReader(pivots, camera, materials, assets, report, scene).read_all(list);
}

}  // namespace delray
