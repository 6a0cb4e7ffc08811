// Gradients are unbiased only if a shift succeeds exactly when its reverse does. These tests trace
// a path, make the neighbouring pixel trace the path that it was shifted to, and shift that back.

#include <map>

#include "shading/chi_square.h"
#include "transport/reconnection.h"
#include "transport/shift.h"
#include "transport/stages.h"
#include "transport/trace_wave.h"
#include "transport/traced.h"
#include "transport/vertex.h"

namespace delray::test {
namespace {

using namespace portable;

// A wave of one base path, which is in slot 0.
struct Lone {
  Lone(const View& scene, Vec2<int> pixel, int sample)
      : view(scene), job{{pixel.x, pixel.y, 1, 1},
                         {0, 0, view.camera.width, view.camera.height},
                         sample,
                         1,
                         0,
                         true} {
    wave.pixel_x[0] = pixel.x;
    wave.pixel_y[0] = pixel.y;
    wave.sample[0] = sample;
    wave.drawn_depth[0] = kNone;
    bases.push(0);
    start_paths(view, job, wave, bases);
  }

  // The loop of trace_wave, with pauses in which to look at the path and to steer it.
  template <class Scattered, class Settled>
  void trace(Scattered scattered, Settled settled) {
    aim_camera_rays(view, job, wave, bases);
    wave.survival[0] = float(bases.size());
    Shifter shifter(view, job, wave);
    for (int depth = 0; depth == 0 || !bases.empty(); ++depth) {
      intersect(view, wave, bases, depth == 0 ? Coherence::camera : Coherence::none);
      find_vertices(view, wave, bases, depth);
      if (depth == 0) shifter.start();
      scatter(view, wave, bases, depth);
      if (!bases.empty()) scattered(depth);
      cast_shadows(view, wave, depth);
      shifter.follow(depth);
      collect(view, wave, bases);
      play_roulette(wave, bases, depth);
      advance(wave, bases);
      shifter.settle();
      settled();
    }
    shifter.finish();
  }

  // Tries other random numbers until the base takes a rough lobe along an acceptable direction.
  template <class Acceptable>
  bool scatter_roughly(int depth, Acceptable acceptable) {
    Random random(1);
    for (int attempt = 0; attempt < 2000 && wave.drawn_depth[0] == depth; ++attempt) {
      const Step<float>& step = wave.steps[0];
      const bool rough = (step.flags & kRoughLobe) != 0 && mean(step.weight) > 0;
      if (rough && acceptable(wave.rays[0].direction)) return true;
      wave.draws[0].lobe = random.next();
      wave.draws[0].direction = {random.next(), random.next()};
      scatter(view, wave, bases, depth);
    }
    return false;
  }

  Ray<Float> ray_toward(const Vertex<float>& target) const {
    Ray<Float> ray = connect(load(wave.vertices.data(), Int(0)), load(&target, Int(0))).ray;
    ray.length = kInfinity;
    return ray;
  }

  // Sends the base along the ray by a rough lobe, unless that direction has no value. The step
  // keeps the weight of another direction on that side, which no rule depends on.
  bool steer(int depth, const Ray<Float>& ray) {
    const Vertex<Float> from = load(wave.vertices.data(), Int(0));
    const BsdfValue<Float> value = Shading(from, from.wo).value(view, from.bsdf, ray.direction);
    if (!any(is_lit(value.rough) & may_leave(view, from, ray.direction))) return false;
    const Vec3f normal = wave.vertices[0].geometric_normal;
    const float side = dot(value_of(ray.direction), normal);
    const bool found = scatter_roughly(depth, [&](Vec3f w) { return dot(w, normal) * side > 0; });
    if (found) store(ray, wave.rays.data(), Int(0));
    return found;
  }

  const View& view;
  Job job;
  Wave wave{1, true};
  SlotList bases{1};
};

// What became of a base path and of its shifts.
struct Trace {
  Stream<float> stream{};
  int junction_depth = kNone;  // where it first took a second rough lobe in a row
  Vertex<float> junction{};
  int junction_medium = kNone;
  std::array<int, kSides> vertices_replayed{};
  std::array<bool, kSides> connected{};

  // Of a path that was steered to another's junction.
  bool grazes = false, set_out = false;
  Vertex<float> arrival{};
};

// Replays the random numbers of `original`, if given. With `steered` it also heads for its
// junction.
Trace trace_path(Lone lone, const Trace* original = nullptr, bool steered = false) {
  Wave& wave = lone.wave;
  if (original != nullptr) wave.paths[0].stream = original->stream;
  Trace trace{.stream = wave.paths[0].stream};
  const auto scattered = [&](int depth) {
    if (steered && depth + 1 == original->junction_depth) {
      const Ray<Float> ray = lone.ray_toward(original->junction);
      const float cosine = dot(value_of(ray.direction), original->junction.geometric_normal);
      trace.grazes = std::abs(cosine) < 1e-3f;
      trace.set_out = lone.steer(depth, ray);
    } else if (steered && depth == original->junction_depth) {
      trace.arrival = wave.vertices[0];
      if ((wave.steps[0].flags & kRoughLobe) == 0) {
        lone.scatter_roughly(depth, [](Vec3f) { return true; });
      }
    }
    if (trace.junction_depth == kNone && (wave.paths[0].flags & kAfterRough) != 0 &&
        (wave.steps[0].flags & kRoughLobe) != 0) {
      trace.junction_depth = depth;
      trace.junction = wave.vertices[0];
      trace.junction_medium = wave.paths[0].medium;
    }
    // No path loses at roulette, and every vertex glows, so a shift that succeeds has a pairing.
    wave.draws[0].roulette = 0;
    wave.emissions[0] = {};
    wave.emissions[0].radiance = Vec3f::all(1);
    wave.emissions[0].emitter = kNone;
    for (Pairing<float>& pairing : wave.pairings)
      pairing.offset.x = -1;  // until a replay overwrites it
  };
  lone.trace(scattered, [&] {
    for (int side = 0; side < kSides; ++side) {
      trace.vertices_replayed[side] += int(wave.pairings[side].offset.x >= 0);
      wave.pairings[side] = {};
    }
  });
  for (int side = 0; side < kSides; ++side) {
    trace.connected[side] = mean(wave.pairings[side].offset + wave.pairings[side].covered) > 0;
  }
  return trace;
}

bool same_place(const Vertex<float>& a, const Vertex<float>& b) {
  return a.surface == b.surface && near(a.position, b.position, 1e-3f);
}

// Names what set the steered path apart from the original. It decides no verdict.
std::string obstacle(const View& view, const Trace& original, const Trace& steered) {
  if (steered.junction_depth != kNone && steered.junction_depth < original.junction_depth) {
    return "rough twice earlier";
  }
  if (!steered.set_out) return "zero value";
  if (!same_place(steered.arrival, original.junction)) {
    if (steered.arrival.surface == kNone) return "other";
    const int object = view.world.scene.surfaces[steered.arrival.surface].object;
    return view.world.scene.object_names[object] == "veil" ? "see-through surface" : "blocked";
  }
  const Vec3f normal = original.junction.geometric_normal;
  if (dot(steered.arrival.wo, normal) * dot(original.junction.wo, normal) < 0) return "other side";
  if (steered.junction_depth != original.junction_depth) return "zero value";
  return steered.junction_medium != original.junction_medium ? "other medium" : "other";
}

struct Tally {
  int shifts = 0, one_sided = 0;
};

// Shifts the path to each neighbour and back, and counts the outcomes by kind.
void shift_and_return(const View& view, Vec2<int> pixel, int sample,
                      std::map<std::string, Tally>& tallies) {
  const auto count = [&](const std::string& kind, bool symmetric) {
    ++tallies[kind].shifts;
    tallies[kind].one_sided += int(!symmetric);
  };
  const Trace original = trace_path({view, pixel, sample});
  for (int side = 0; side < kSides; ++side) {
    const Vec2<int> neighbour{pixel.x + kSideSteps[side].x, pixel.y + kSideSteps[side].y};
    const int back = (side + 2) % kSides;
    const Trace replayed = trace_path({view, neighbour, sample}, &original);
    count("replay", replayed.vertices_replayed[back] == original.vertices_replayed[side]);
    if (original.junction_depth == kNone) continue;

    const Trace steered = trace_path({view, neighbour, sample}, &original, true);
    const bool returns = steered.set_out && steered.connected[back] &&
                         steered.junction_depth == original.junction_depth &&
                         same_place(steered.junction, original.junction);
    // Whether a connection within the junction's own plane has any value is up to rounding.
    if (steered.grazes) continue;
    const bool connected = original.connected[side];
    count(connected && returns ? "connected" : obstacle(view, original, steered),
          connected == returns);
  }
}

// The corner with a veil, a frosted screen that neighbours see from either side, and a rug from
// which rays leave into a medium.
TestScene cluttered_corner(const std::string& material, const std::vector<std::string>& settings) {
  const std::string clutter = R"(
      {"name": "veil", "type": "quad", "bsdf": {"type": "transparency", "alpha": 0.3},
       "transform": {"position": [0, 1.2, -0.8], "scale": [3, 1, 0.8], "rotation": [60, 0, 0]}},
      {"type": "quad", "bsdf": {"type": "rough_dielectric", "roughness": 0.4},
       "transform": {"position": [0.1, 0.5, 1], "scale": [1, 1, 2], "rotation": [0, 0, 90]}},
      {"type": "quad", "bsdf": "wall", "ext_medium": "ink",
       "transform": {"position": [-0.6, 0.02, 0.9]}},)";
  SceneFolder folder;
  folder.write_pfm("map.pfm", 3, {0, 0.1f, 0.05f, 0.1f, 0, 0.02f, 0, 0.08f, 0.1f});
  return folder.load(corner_scene(material, clutter + kLamp + "," + kSky), settings);
}

}  // namespace

TEST_CASE("The symmetry test traces paths as the renderer does", "[transport]") {
  const TestView view(cluttered_corner(R"({"type": "plastic"})", {}));
  for (int sample = 0; sample < 200; ++sample) {
    Lone paused(view, {1 + sample % 6, 1 + sample / 6 % 4}, sample);
    paused.trace([](int) {}, [] {});
    Wave wave(1, true);
    portable::trace_wave(view, paused.job, wave);
    for (int side = 0; side < kSides; ++side) {
      REQUIRE(near(paused.wave.pairings[side].offset, wave.pairings[side].offset, 0));
      REQUIRE(near(paused.wave.pairings[side].covered, wave.pairings[side].covered, 0));
    }
  }
}

TEST_CASE("A shift succeeds exactly when its reverse does", "[transport]") {
  const std::vector<std::pair<std::string, std::vector<std::string>>> variants = {
      {R"({"type": "plastic", "ior": 3})", {}},
      {R"({"type": "dielectric"}, "int_medium": "ink")", {}},
      {R"({"type": "rough_conductor", "roughness": {"type": "checker", "on_color": 0.06,
           "off_color": 0.4, "res_u": 5, "res_v": 5}})",
       {"integrator.enable_two_sided_shading=false"}},
      {R"({"type": "mixed", "bsdf0": {"type": "mirror"}, "bsdf1": {"type": "lambert"}})",
       {"camera.type=thinlens", "camera.aperture_size=0.2", "integrator.max_bounces=4"}},
      {R"({"type": "lambert", "bump": {"type": "bitmap", "file": "map.pfm", "scale": 5}})", {}},
      {R"({"type": "rough_dielectric", "roughness": 0.3,
           "bump": {"type": "bitmap", "file": "map.pfm", "scale": 5}})",
       {}},
  };
  std::map<std::string, Tally> tallies;
  for (const auto& [material, settings] : variants) {
    const TestView view(cluttered_corner(material, settings));
    for (int sample = 0; sample < 100; ++sample) {
      for (int y = 1; y + 1 < view.camera.height; ++y) {
        for (int x = 1; x + 1 < view.camera.width; ++x) {
          shift_and_return(view, {x, y}, sample, tallies);
        }
      }
    }
  }
  for (const char* kind : {"replay", "connected", "rough twice earlier", "zero value", "blocked",
                           "see-through surface", "other medium", "other side"}) {
    CAPTURE(kind);
    CHECK(tallies[kind].shifts > 200);
  }
  int one_sided = 0;
  for (const auto& [kind, tally] : tallies) {
    UNSCOPED_INFO(kind << ": " << tally.one_sided << " of " << tally.shifts << " are one-sided");
    one_sided += tally.one_sided;
  }
  // Rounding can part two rays that graze an edge.
  CHECK(one_sided <= 5);
}

}  // namespace delray::test
