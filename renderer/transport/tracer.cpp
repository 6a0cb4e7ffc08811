#include "transport/tracer.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include "core/error.h"
#include "core/threads.h"
#include "transport/film.h"
#include "transport/trace_wave.h"

namespace delray {
namespace {

// A wave's records stay in a core's own cache, and still fill the lanes after several bounces.
constexpr int kTileSide = 16, kWavePaths = 512;
constexpr int64_t kPassPaths = 1 << 20;

Window window_of(const Camera& camera, const Window& crop) {
  if (crop == Window{}) return {0, 0, camera.width, camera.height};
  if (crop.x < 0 || crop.y < 0 || crop.width < 1 || crop.height < 1 ||
      crop.width > camera.width - crop.x || crop.height > camera.height - crop.y) {
    throw UsageError("the crop {},{},{},{} does not lie inside the {}x{} picture", crop.x, crop.y,
                     crop.width, crop.height, camera.width, camera.height);
  }
  return crop;
}

// Gradients at a crop's border need the paths of the pixels next to it.
Window with_margin(const Camera& camera, const Window& window, int margin) {
  const int x = std::max(window.x - margin, 0), y = std::max(window.y - margin, 0);
  return {x, y, std::min(window.x + window.width + margin, camera.width) - x,
          std::min(window.y + window.height + margin, camera.height) - y};
}

std::vector<std::vector<int>> coverage_layers(const Scene& scene,
                                              const std::vector<std::string>& objects) {
  require_objects(scene, objects);
  std::vector<std::vector<int>> layers(scene.surfaces.size());
  for (size_t layer = 0; layer < objects.size(); ++layer) {
    for (size_t i = 0; i < layers.size(); ++i) {
      if (scene.object_names[scene.surfaces[i].object] == objects[layer])
        layers[i].push_back(int(layer));
    }
  }
  return layers;
}

int tiles_across(int pixels) { return (pixels + kTileSide - 1) / kTileSide; }
int tiles_in(const Window& region) {
  return tiles_across(region.width) * tiles_across(region.height);
}

int64_t pass_size_of(const Window& region) {
  const int64_t step = kWavePaths / (kTileSide * kTileSide);
  const int64_t pixels = int64_t(region.width) * region.height;
  return std::max<int64_t>(
             kPassPaths / std::max<int64_t>(pixels, tiles_in(region) * kTileSide) / step, 1) *
         step;
}

size_t seam_count(const Window& region, int64_t samples) {
  return size_t(tiles_in(region)) * kSides * samples * kTileSide;
}

bool is_finite(const Vec3f& value) { return std::isfinite(value.x + value.y + value.z); }

}  // namespace

void require_objects(const Scene& scene, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const auto has_it = [&](const Surface& surface) {
      return scene.object_names[surface.object] == name;
    };
    if (std::ranges::none_of(scene.surfaces, has_it))
      throw UsageError("the scene has no object named \"{}\"", name);
  }
}

struct Tracer::State {
  State(const View& seen, TraceSettings given)
      : view(seen),
        settings(std::move(given)),
        window(window_of(view.camera, settings.crop)),
        region(with_margin(view.camera, window, settings.gradients ? 1 : 0)),
        film(region, settings.gradients, coverage_layers(view.world.scene, settings.objects),
             int(settings.objects.size())) {}

  Window tile(int index) const {
    const int x = index % columns * kTileSide, y = index / columns * kTileSide;
    return {region.x + x, region.y + y, std::min(kTileSide, region.width - x),
            std::min(kTileSide, region.height - y)};
  }

  // An edge between two tiles has one end in each, so its estimates wait here for the pass to end.
  EdgeEstimate& seam(int tile_index, int side, int64_t sample, int along) {
    const int64_t strip = (tile_index * kSides + side) * (pass.end - pass.begin);
    return seams[(strip + sample - pass.begin) * kTileSide + along];
  }

  void discard_bad_samples(const Job& job, Wave& wave);
  void add_edges(int tile_index, const Job& job, const Wave& wave);
  void trace_tile(int tile_index);
  void close_seam(int tile_index, Side side);

  const View& view;
  TraceSettings settings;
  Window window, region;
  Film film;
  int columns = tiles_across(region.width);
  int tiles = tiles_in(region);

  std::vector<SampleRange> traced;
  SampleRange pass;
  std::vector<EdgeEstimate> seams;
  std::vector<std::unique_ptr<Wave>> waves;  // by thread
  std::atomic<int64_t> bad_samples = 0;
};

void Tracer::State::discard_bad_samples(const Job& job, Wave& wave) {
  for (int base = 0; base < job.base_count(); ++base) {
    Guides<float>& guides = wave.guides[base];
    const std::span<Pairing<float>> pairings =
        job.gradients ? std::span(wave.pairings).subspan(size_t(kSides) * base, kSides)
                      : std::span<Pairing<float>>();
    Vec3f sum = wave.paths[base].radiance + guides.emission + guides.albedo + guides.normal;
    for (const Pairing<float>& pairing : pairings) sum += pairing.offset + pairing.covered;
    if (is_finite(sum + guides.depth)) continue;
    ++bad_samples;
    wave.paths[base].radiance = {};
    guides = {};
    guides.surface = kNone;
    std::fill(pairings.begin(), pairings.end(), Pairing<float>{});
  }
}

void Tracer::State::add_edges(int tile_index, const Job& job, const Wave& wave) {
  const auto estimate = [&](int base, int side) {
    const Pairing<float>& pairing = wave.pairings[kSides * base + side];
    return EdgeEstimate{pairing.offset, wave.paths[base].radiance - pairing.covered};
  };
  const Window& tile = job.tile;
  for (int sample = 0, base = 0; sample < job.samples; ++sample) {
    for (int y = 0; y < tile.height; ++y) {
      for (int x = 0; x < tile.width; ++x, ++base) {
        const auto leave_at_seam = [&](Side side, int along) {
          if (tiles == 1) return;
          seam(tile_index, side, job.first_sample + sample, along) = estimate(base, side);
        };
        if (x + 1 < tile.width) {
          film.add_edge(tile.x + x, tile.y + y, kRight, estimate(base, kRight),
                        estimate(base + 1, kLeft));
        } else {
          leave_at_seam(kRight, y);
        }
        if (y + 1 < tile.height) {
          film.add_edge(tile.x + x, tile.y + y, kDown, estimate(base, kDown),
                        estimate(base + tile.width, kUp));
        } else {
          leave_at_seam(kDown, x);
        }
        if (x == 0) leave_at_seam(kLeft, y);
        if (y == 0) leave_at_seam(kUp, x);
      }
    }
  }
}

void Tracer::State::trace_tile(int tile_index) {
  std::unique_ptr<Wave>& wave = waves[thread_index()];
  if (!wave) wave = std::make_unique<Wave>(kWavePaths, settings.gradients);
  Job job{tile(tile_index), region, pass.begin, 0, settings.seed, settings.gradients};
  const int most_samples = kWavePaths / (job.tile.width * job.tile.height);
  for (; job.first_sample < pass.end; job.first_sample += job.samples) {
    job.samples = int(std::min<int64_t>(most_samples, pass.end - job.first_sample));
    DELRAY_DISPATCH(trace_wave)(view, job, *wave);
    discard_bad_samples(job, *wave);
    for (int base = 0; base < job.base_count(); ++base) {
      film.add_sample(wave->pixel_x[base], wave->pixel_y[base], wave->paths[base].radiance,
                      wave->guides[base]);
    }
    if (job.gradients) add_edges(tile_index, job, *wave);
  }
}

void Tracer::State::close_seam(int tile_index, Side side) {
  const bool right = side == kRight;
  const int next = tile_index + (right ? 1 : columns);
  if (next >= tiles || (right && next % columns == 0)) return;
  const Window own = tile(tile_index);
  for (int64_t sample = pass.begin; sample < pass.end; ++sample) {
    for (int i = 0; i < (right ? own.height : own.width); ++i) {
      film.add_edge(own.x + (right ? own.width - 1 : i), own.y + (right ? i : own.height - 1), side,
                    seam(tile_index, side, sample, i), seam(next, right ? kLeft : kUp, sample, i));
    }
  }
}

Tracer::Tracer(const View& view, TraceSettings settings)
    : state_(std::make_unique<State>(view, std::move(settings))) {}

Tracer::~Tracer() = default;

double Tracer::bytes(const Window& window, const TraceSettings& settings) {
  constexpr double kPerThread = 1e6;
  const int margin = settings.crop != Window{} && settings.gradients ? 2 : 0;
  const Window region = {0, 0, window.width + margin, window.height + margin};
  const size_t per_pixel =
      Film::bytes_per_pixel(settings.gradients) + sizeof(uint32_t) * settings.objects.size();
  const bool has_seams = settings.gradients && tiles_in(region) > 1;
  const size_t seams = has_seams ? seam_count(region, pass_size_of(region)) : 0;
  return double(per_pixel * region.width * region.height + seams * sizeof(EdgeEstimate)) +
         kPerThread * std::min(thread_count(), tiles_in(region));
}

int64_t Tracer::pass_size() const { return pass_size_of(state_->region); }

void Tracer::trace(SampleRange range) {
  State& state = *state_;
  state.waves.resize(std::max(state.waves.size(), size_t(thread_count())));
  for (int64_t begin = range.begin; begin < range.end; begin = state.pass.end) {
    state.pass = {begin, std::min(range.end, begin + pass_size())};
    // A pass has one guide, which is ready before the threads ask for it.
    if (begin < state.view.quick_samples)
      state.pass.end = std::min(state.pass.end, state.view.quick_samples);
    state.view.sky_guide(begin);
    const bool has_seams = state.settings.gradients && state.tiles > 1;
    if (has_seams) state.seams.resize(seam_count(state.region, state.pass.end - begin));
    parallel_for(state.tiles, [&](int tile) { state.trace_tile(tile); });
    if (!has_seams) continue;
    for (const Side side : {kRight, kDown}) {
      parallel_for(state.tiles, [&](int tile) { state.close_seam(tile, side); });
    }
  }
  if (!state.traced.empty() && state.traced.back().end == range.begin) {
    state.traced.back().end = range.end;
  } else {
    state.traced.push_back(range);
  }
}

Frame Tracer::frame() const {
  const View& view = state_->view;
  Frame frame;
  frame.window = state_->window;
  frame.full_width = view.camera.width;
  frame.full_height = view.camera.height;
  frame.seed = state_->settings.seed;
  frame.samples = state_->traced;
  frame.tone_map = view.shot.defaults.tone_map;
  frame.scene_hash = view.shot.hash;
  frame.rules = kLatestRules;
  frame.integrator = integrator_with(state_->settings.gradients);
  frame.rays = rays();
  frame.bad_samples = bad_samples();
  std::vector<Image> coverage = state_->film.develop(frame.spp(), view.world.scene.unit, frame);
  for (size_t i = 0; i < coverage.size(); ++i) {
    frame.extra_layers[coverage_layer(state_->settings.objects[i])] = std::move(coverage[i]);
  }
  return frame;
}

int64_t Tracer::rays() const {
  int64_t count = 0;
  for (const std::unique_ptr<Wave>& wave : state_->waves) count += wave ? wave->rays_traced : 0;
  return count;
}

int64_t Tracer::bad_samples() const { return state_->bad_samples; }

}  // namespace delray
