#include <set>

#include "shading/chi_square.h"
#include "shading/sampler.h"
#include "support/scene_folder.h"
#include "world/world.h"

namespace delray::test {
namespace {

using namespace portable;

// No two emitters of a scene overlap, seen from the origin.
double density_toward(const View& view, const Receiver<Float>& receiver, Vec3f direction) {
  const Ray<float> ray{{}, kInfinity, direction};
  Hit<float> hit{};
  view.world.accelerator.intersect(std::array{0}, &ray, Coherence::none, &hit);
  const double afar =
      value_of(light_from_afar(view.world.lights, view.sky_guide(view.quick_samples),
                               receiver.position, Vec::from(direction))
                   .pdf);
  if (hit.primitive == kNone) return afar;
  return afar + value_of(emitter_pdf(view.world.lights, receiver,
                                     view.world.emitter_of_primitive[hit.primitive],
                                     Vec::from(direction * hit.distance)));
}

}  // namespace

TEST_CASE("Each light samples its own density", "[shading][long]") {
  const std::string quad = R"({"type": "quad", "emission": 2,
      "transform": {"position": [0.2, -1, 0.3], "scale": [1.5, 1, 1], "rotation": [10, 20, 0]}})";
  const std::string disk = R"({"type": "disk", "emission": 5,
      "transform": {"position": [0.1, 2, 0], "rotation": [170, 0, 0]}})";
  const std::string sphere = R"({"type": "sphere", "emission": 1,
      "transform": {"position": [2, 0.2, 0.4], "scale": 0.8}})";
  const std::string mesh = R"({"type": "mesh", "file": "fan.obj", "emission": 3})";
  const std::string sky = R"({"type": "infinite_sphere", "emission": "sky.pfm",
      "transform": {"rotation": [20, 50, 0]}})";
  const std::string sun = R"({"type": "infinite_sphere_cap", "emission": 4, "cap_angle": 25,
      "transform": {"rotation": [40, 10, 0]}})";
  const std::string uniform = R"({"type": "infinite_sphere", "emission": 1})";
  const std::string emitters = quad + "," + disk + "," + sphere + "," + mesh;
  const std::string all = emitters + "," + sky + "," + sun;

  SceneFolder folder;
  folder.write("fan.obj",
               "v -2 0 0\nv -2 0 -1\nv -2.2 0.9 0\nv -2 0.1 1.2\nv -1.9 -0.5 0\n"
               "f 1 2 3\nf 1 3 4\nf 1 4 5\n");
  folder.write_pfm("sky.pfm", 4, {1, 0, 3, 1, 9, 1, 0.2f, 2, 0, 0, 1, 4});
  for (const std::string& lights : {quad, disk, sphere, mesh, sky, sun, uniform, emitters, all}) {
    const TestView view(folder.load_primitives(lights));
    for (const Vec3f normal : {Vec3f{}, Vec3f{0, 0.28f, 0.96f}}) {
      CAPTURE(lights, normal.x);
      const Receiver<Float> receiver{Vec::all(0.0f), Vec::from(normal)};
      const DirectionTest test(
          [&](Random& random) -> std::optional<Vec3f> {
            const LightSample<Float> light =
                sample_light(view.world.lights, view.sky_guide(view.quick_samples), receiver,
                             draw_light(view.world.lights, view.sky_guide(view.quick_samples),
                                        receiver.position, random.pair()));
            if (!(value_of(light.pdf) > 0)) return {};
            return value_of(light.direction);
          },
          [&](Vec3f direction) { return density_toward(view, receiver, direction); });
      CHECK(test.passes());
      CHECK_FALSE(test.passes(0.1));
    }
  }
}

TEST_CASE("Indoors, the sky is sampled through the window, by its own density", "[shading]") {
  SceneFolder folder;
  // A cube of side 4 round the camera, with a slit where the wall at x = 2 stops short of the top.
  folder.write(
      "room.obj",
      "v -2 -2 -2\nv 2 -2 -2\nv 2 2 -2\nv -2 2 -2\nv -2 -2 2\nv 2 -2 2\nv 2 2 2\nv -2 2 2\n"
      "v 2 1 -2\nv 2 1 2\nf 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 4 3 7 8\nf 1 4 8 5\nf 2 9 10 6\n");
  const TestView view(folder.load_primitives(
      R"({"type": "mesh", "file": "room.obj"}, {"type": "infinite_sphere", "emission": 1})"));
  const Receiver<Float> receiver{Vec::from(Vec3f{-1.99f, -0.5f, 0.3f}), {1.0f, 0.0f, 0.0f}};
  const auto density = [&](Vec3f direction) {
    return value_of(light_from_afar(view.world.lights, view.sky_guide(view.quick_samples),
                                    receiver.position, Vec::from(direction))
                        .pdf);
  };
  const DirectionTest test(
      [&](Random& random) -> std::optional<Vec3f> {
        // As an offset path has it: drawn for a point in another region.
        const LightDraw<Float> draw = draw_light(
            view.world.lights, view.sky_guide(view.quick_samples), Vec::all(1.9f), random.pair());
        return value_of(
            sample_light(view.world.lights, view.sky_guide(view.quick_samples), receiver, draw)
                .direction);
      },
      density);
  CHECK(test.passes());
  CHECK_FALSE(test.passes(0.1));
  CHECK(density(normalize(Vec3f{4, 2, 0})) > 5 / (4 * kPi));
  CHECK(density({-1, 0, 0}) > 0.05 / (4 * kPi));
}

TEST_CASE("Light selection goes by distance and orientation", "[shading]") {
  const TestView view(SceneFolder().load_primitives(R"(
      {"type": "quad", "emission": 1, "transform": {"position": [0, -5, 0]}},
      {"type": "quad", "emission": 1, "transform": {"position": [3, -20, 0]}},
      {"type": "quad", "emission": 1, "transform": {"position": [0, 5, 0]}})"));
  const auto chance = [&](int emitter) {
    return value_of(emitter_probability(view.world.lights.tree,
                                        {Vec::all(0.0f), {0.0f, -1.0f, 0.0f}}, emitter));
  };
  CHECK(chance(0) > 4 * chance(1));
  CHECK(chance(1) > 0);
  CHECK(chance(2) == 0);
}

TEST_CASE("Every pair of dimensions is stratified in every way", "[shading]") {
  for (const int pair : {0, 3, 5000}) {
    for (int columns = 1; columns <= 256; columns *= 2) {
      const int rows = 256 / columns;
      std::set<int> cells;
      for (int index = 256; index < 512; ++index) {
        const Vec2<Float> u = draw(make_stream(9, 1234, index), pair);
        cells.insert(int(value_of(u.y) * float(rows)) * columns +
                     int(value_of(u.x) * float(columns)));
      }
      CHECK(cells.size() == 256);
    }
  }
}

TEST_CASE("No two pixels or seeds share their random numbers", "[shading]") {
  std::set<int32_t> streams;
  for (const uint64_t seed : {0ULL, 1ULL, 2ULL, 1ULL << 32U, 1ULL << 63U}) {
    for (int pixel = -1; pixel < 99; ++pixel) {
      streams.insert(make_stream(seed, pixel, 0).seed.values()[0]);
    }
  }
  CHECK(streams.size() == 500);
}

}  // namespace delray::test
