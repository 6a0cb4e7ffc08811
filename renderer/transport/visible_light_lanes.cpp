#include <algorithm>
#include <cmath>

#include "shading/camera_rays.h"
#include "shading/sampler.h"
#include "transport/visible_light.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kChunk = 4096;
constexpr int64_t kSamplesPerPixel = 16, kLeastSamples = 1 << 14, kMostSamples = 1 << 20;
// No filter reaches further from a pixel's centre.
constexpr int kReach = 2;

// Rays from the lens to points on the lights, and where in the picture they come from.
struct Sightings {
  std::vector<Ray<float>> rays{kChunk};
  std::array<float, kChunk> x{}, y{};
  std::array<float, kChunk> light{};  // radiance over the density per pixel area
};

void look_at_lights(const View& view, int first_sample, Sightings& seen) {
  const Camera& camera = view.camera;
  for (int i = 0; i < kChunk; i += kLanes) {
    const Int slot = Int::iota(i);
    const Stream<Float> stream = make_stream(0, 0, slot + first_sample);
    const Vec lens = camera_ray(camera, view.filter, 0, 0, {0.5f, 0.5f}, draw(stream, 0)).origin;
    const LightSample<Float> light =
        sample_light(view.world.lights, view.sky_guide(0), {lens, Vec::all(0.0f)},
                     draw_light(view.world.lights, view.sky_guide(0), lens, draw(stream, 1)));
    const FilmPoint point = film_point(camera, lens, light.direction);
    store(Ray<Float>{lens, light.distance, light.direction}, seen.rays.data(), slot);
    point.x.store(&seen.x[i]);
    point.y.store(&seen.y[i]);
    // No camera ray hits a point light.
    only(is_finite(light.pdf), mean(light.incident) * point.pixels_per_steradian)
        .store(&seen.light[i]);
  }
}

// Adds to the first channel, and the square to the second.
void splat(const View& view, float x, float y, float light, Image& sums) {
  const auto first = [](float place) { return std::max(int(std::ceil(place)) - kReach, 0); };
  for (int v = first(y); v < sums.height() && float(v) < y + kReach; ++v) {
    const float row_light = light * filter_density(view.filter, y - float(v));
    for (int u = first(x); row_light > 0 && u < sums.width() && float(u) < x + kReach; ++u) {
      const float value = row_light * filter_density(view.filter, x - float(u));
      sums.at(0, u, v) += value;
      sums.at(1, u, v) += value * value;
    }
  }
}

}  // namespace

Image expected_emission(const View& view, const Window& window) {
  const Lights& lights = view.world.lights;
  if (view.world.scene.paths.min_bounces > 0 ||
      (lights.emitters.empty() && lights.environment.empty())) {
    return {};
  }
  // A lens spreads each light over more pixels.
  const int64_t least = kLeastSamples * (view.camera.aperture_radius > 0 ? 16 : 1);
  const int chunks = int(
      std::clamp(kSamplesPerPixel * window.width * window.height, least, kMostSamples) / kChunk);
  Image sums(window.width, window.height, 2);
  const auto seen = std::make_unique<Sightings>();
  std::vector<int32_t> slots;
  std::vector<uint8_t> blocked(kChunk);
  std::vector<Crossing<float>> crossings;
  for (int chunk = 0; chunk < chunks; ++chunk) {
    look_at_lights(view, chunk * kChunk, *seen);
    slots.clear();
    for (int slot = 0; slot < kChunk; ++slot) {
      const float x = seen->x[slot] -= float(window.x), y = seen->y[slot] -= float(window.y);
      const bool inside = x > -kReach && x < float(window.width + kReach) && y > -kReach &&
                          y < float(window.height + kReach);
      if (inside && seen->light[slot] > 0) slots.push_back(slot);
    }
    view.world.accelerator.find_blockers(slots, seen->rays.data(), blocked.data(), crossings);
    for (const Crossing<float>& crossing : crossings) blocked[crossing.slot] = 1;
    for (const int32_t slot : slots) {
      if (blocked[slot] != 0) continue;
      splat(view, seen->x[slot], seen->y[slot], seen->light[slot] / float(chunks * kChunk), sums);
    }
  }

  Image expected(window.width, window.height, 1);
  bool is_known = false;
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x) {
      if (!(std::sqrt(sums.at(1, x, y)) < 0.1f * sums.at(0, x, y))) continue;
      expected.at(0, x, y) = sums.at(0, x, y);
      is_known = true;
    }
  }
  return is_known ? std::move(expected) : Image();
}

}  // namespace delray::DELRAY_ISA
