#pragma once

#include <string>

#include "support/scene_folder.h"
#include "transport/tracer.h"

namespace delray::test {

inline Frame traced(const View& view, const TraceSettings& settings, int64_t spp) {
  Tracer tracer(view, settings);
  tracer.trace({0, spp});
  REQUIRE(tracer.bad_samples() == 0);
  return tracer.frame();
}

inline TraceSettings tracing(bool gradients, uint64_t seed = 0) {
  TraceSettings settings;
  settings.gradients = gradients;
  settings.seed = seed;
  return settings;
}

// Over all channels.
inline double mean_of(const Image& image) {
  double sum = 0;
  for (int channel = 0; channel < 3; ++channel) {
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) sum += image.at(channel, x, y);
    }
  }
  return sum / (3.0 * image.width() * image.height());
}

// A corner of a room with a ball and a leaning panel in it, all of the given material but for the
// floor. It is open to the sky.
inline std::string corner_scene(const std::string& material, const std::string& lights) {
  return R"({"bsdfs": [{"name": "wall", "type": "lambert", "albedo": [0.7, 0.6, 0.5]}],
    "media": [{"name": "ink", "type": "homogeneous", "sigma_a": [0.2, 0.9, 1.5], "sigma_s": 0}],
    "camera": {"resolution": [8, 6], "fov": 50,
               "transform": {"position": [0.3, 1.4, 3], "look_at": [0, 0.5, 0], "up": [0, 1, 0]}},
    "integrator": {"max_bounces": 7},
    "primitives": [
      {"type": "quad", "bsdf": "wall", "transform": {"scale": 5}},
      {"type": "quad", "bsdf": "wall",
       "transform": {"position": [0, 1, -1.3], "scale": [4, 1, 2], "rotation": [90, 0, 0]}},
      {"type": "sphere", "transform": {"position": [0.55, 0.62, 0], "scale": 0.6}, "bsdf": )" +
         material + R"(},
      {"type": "quad", "transform": {"position": [-0.7, 0.7, -0.1], "scale": 1.3,
                                     "rotation": [60, -30, 0]}, "bsdf": )" +
         material + "}," + lights + "]}";
}

inline const char* const kLamp = R"({"type": "quad", "emission": 5, "bsdf": {"type": "null"},
    "transform": {"position": [0.3, 2.6, 0.8], "scale": 1.8, "rotation": [180, 0, 0]}})";
inline const char* const kSky = R"({"type": "infinite_sphere", "emission": [0.2, 0.3, 0.4]})";

}  // namespace delray::test
