#include "shading/chi_square.h"
#include "shading/directions.h"
#include "shading/materials.h"
#include "transport/reconnection.h"
#include "transport/trace_wave.h"
#include "transport/traced.h"

namespace delray::test {
namespace {

using namespace portable;

Vec3d random_direction(Random& random) {
  return Vec3d::from(value_of(square_to_cone(random.pair(), 2.0f)));
}

Vertex<Float> vertex_at(Vec3d position, Vec3d normal, Vec3d seen_from) {
  Vertex<Float> vertex = zeros<Vertex>();
  vertex.position = Vec::from(Vec3f::from(position));
  vertex.normal = vertex.geometric_normal = Vec::from(Vec3f::from(normal));
  vertex.wo = Vec::from(Vec3f::from(normalize(seen_from - position)));
  vertex.distance = float(length(seen_from - position));
  return vertex;
}

// Two starting points, and a junction on a plane that both see from the front.
struct Configuration {
  explicit Configuration(Random& random)
      : normal(random_direction(random)),
        junction(random_direction(random)),
        base(junction + normal * 1.5 + random_direction(random)),
        offset(junction + normal * 1.5 + random_direction(random)) {}

  Connection connection(Vec3d from, Vec3d in_place_of) const {
    return connect(vertex_at(from, -normal, {}), vertex_at(junction, normal, in_place_of));
  }

  Vec3d normal, junction, base, offset;
};

}  // namespace

TEST_CASE("The reconnection Jacobian matches finite differences", "[transport]") {
  Random random(5);
  for (int i = 0; i < 200; ++i) {
    const Configuration at(random);
    // The offset's direction as a function of the base's.
    const auto shifted = [&](Vec3d w) {
      const double reach = dot(at.junction - at.base, at.normal) / dot(w, at.normal);
      return normalize(at.base + w * reach - at.offset);
    };
    const Vec3d w = normalize(at.junction - at.base);
    const Vec3d u = normalize(cross(w, random_direction(random))), v = cross(w, u);
    constexpr double kStep = 1e-5;
    const auto slope = [&](Vec3d along) {
      return (shifted(w + along * kStep) - shifted(w - along * kStep)) / (2 * kStep);
    };
    const Connection connection = at.connection(at.offset, at.base);
    CHECK(near(value_of(connection.ray.direction), Vec3f::from(shifted(w))));
    CHECK(value_of(connection.jacobian) == Approx(length(cross(slope(u), slope(v)))).epsilon(1e-4));
  }
}

TEST_CASE("Reconnecting and reconnecting back is the identity", "[transport]") {
  Random random(6);
  for (int i = 0; i < 200; ++i) {
    const Configuration at(random);
    const Connection there = at.connection(at.offset, at.base);
    const Connection back = at.connection(at.base, at.offset);
    CHECK(near(value_of(back.ray.direction), Vec3f::from(normalize(at.junction - at.base))));
    CHECK(value_of(there.jacobian * back.jacobian) == Approx(1).epsilon(1e-4));
    CHECK(all(there.same_side & back.same_side));

    const Vec3d behind = at.offset - at.normal * 4.0;
    CHECK_FALSE(any(at.connection(behind, at.base).same_side));
    CHECK_FALSE(any(at.connection(at.base, behind).same_side));
  }
}

// A vanishing field of view puts every offset on top of its base. Whatever it replays or
// reconnects through, it must then find the base's radiance, and each must get half the weight.
TEST_CASE("A shift by nothing gives back the base path", "[transport]") {
  std::vector<std::string> materials = spread_materials();
  for (const std::string& material : delta_materials()) materials.push_back(material);
  for (const std::string& material : materials) {
    CAPTURE(material);
    const TestView view(
        SceneFolder().load(corner_scene(material, std::string(kLamp) + "," + kSky),
                           {"camera.fov=0.0001", "camera.transform.look_at=[0.45,0.8,0.2]"}));
    const Job job{{3, 3, 1, 1}, {0, 0, 8, 6}, 0, 500, 0, true};
    Wave wave(job.base_count(), true);
    DELRAY_DISPATCH(trace_wave)(view, job, wave);
    int strays = 0;
    for (int base = 0; base < job.base_count(); ++base) {
      const Vec3f half = 0.5f * wave.paths[base].radiance;
      for (int side = 0; side < kSides; ++side) {
        const Pairing<float>& pairing = wave.pairings[kSides * base + side];
        const float tolerance = 0.01f * length(half);
        strays +=
            int(!near(pairing.offset, half, tolerance) || !near(pairing.covered, half, tolerance));
      }
    }
    // Rounding still parts a few at edges.
    CHECK(strays <= job.base_count() * kSides / 100);
  }
}

}  // namespace delray::test
