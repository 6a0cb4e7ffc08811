#include <algorithm>
#include <cmath>
#include <string>

#include "filtering/filtered.h"
#include "filtering/outliers.h"
#include "filtering/pilot.h"
#include "filtering/simplex.h"
#include "grid/spots.h"
#include "poisson/weights.h"

namespace delray::DELRAY_ISA {
namespace {

// The finest level's pilot and features.
Level make_guides(const Buffers& buffers, const FilterSettings& settings, const Inspect& inspect) {
  Feature albedo =
      make_feature(buffers.albedo, buffers.albedo_variance, settings.prefilter_features);
  Feature normal =
      make_feature(buffers.normal, buffers.normal_variance, settings.prefilter_features);
  Pilot pilot =
      choose_pilot(filter_candidates(buffers.primal, buffers.primal_variance, albedo, normal),
                   buffers.primal, buffers.primal_variance);
  if (inspect) {
    inspect("albedo", albedo.value, false);
    inspect("normal", normal.value, false);
    inspect("pilot", pilot.color, true);
    inspect("sure_choice", pilot.choice, false);
  }
  Level level;
  level.pilot = std::move(pilot.color);
  level.albedo = std::move(albedo.value);
  level.normal = std::move(normal.value);
  return level;
}

DELRAY_INLINE Float size_of(const Float3& a) { return abs(a.x) + abs(a.y) + abs(a.z); }

// The enhanced gradients are those of an image X, so they are valid by construction. X minimises
// m^2 |grad X - g|^2 + smoothing a^2 |grad X|^2 + 100 |X - pilot|^2: m keeps very small and very
// large gradients, and a flattens X where the features are flat.
Grid enhance_gradients(const Level& level, const FilterSettings& settings, float schedule) {
  const Grid& shape = level.color;
  const auto filled = [&](float value) {
    return make_grid(shape, [=](Spot) { return Float(value); });
  };
  constexpr float kTolerance = 0.02f;
  Grid x = make_grid(shape, [&](Spot at) { return load3(level.pilot, at); });
  if (!settings.enhance_gradients) {
    solve_poisson(level.pilot, level.gradient, {filled(0.01f), {filled(1), filled(1)}}, kTolerance,
                  x);
    return x;
  }
  PoissonWeights weights{filled(100), {}};
  EdgeGrids target;
  for (int axis = 0; axis < 2; ++axis) {
    weights.gradient[axis] = Grid(shape.width(), shape.height(), 1);
    target[axis] = make_grid(shape, [&](Spot at) {
      const Float3 gradient = load3(level.gradient[axis], at);
      // Beyond the cap an edge is rigid already, and its weight would only swamp a float.
      const Float size = min(size_of(gradient) + 0.01f, 100.0f);
      const Float keep = square(size * (1 / 0.09f) + 1.0f / size);
      const Float flatten = settings.smoothing * schedule /
                            square(size_of(difference3(level.albedo, at, axis)) +
                                   size_of(difference3(level.normal, at, axis)) + 0.01f);
      store(weights.gradient[axis], at, keep + flatten);
      return gradient * (keep / (keep + flatten));
    });
  }
  solve_poisson(level.pilot, target, std::move(weights), kTolerance, x);
  return x;
}

// `upsampled` is the coarser level's result, and empty on the coarsest.
Estimate filter_level(const Level& level, const Grid& enhanced, const Estimate& upsampled,
                      const FilterSettings& settings, float schedule) {
  const bool coarsest = upsampled.color.empty();
  const Grid& smooth = coarsest ? level.color : upsampled.color;
  // The features carry the colour's noise along, so that their losses hold it down too. Where the
  // coarser level is further from the pilot than noise explains, it is the level that is wrong;
  // counting that as noise would leave a bias that more samples hardly shrink.
  const auto with_noise = [&](const Grid& feature) {
    return make_grid(feature, [&](Spot at) {
      if (coarsest) return load3(feature, at);
      const Float3 miss = load3(level.pilot, at) - load3(smooth, at);
      const Float wrong =
          dot(miss, miss) / (dot(miss, miss) + total(load3(level.variance, at)) + 1e-20f);
      return load3(feature, at) + (load3(level.color, at) - load3(smooth, at) - wrong * miss);
    });
  };
  const Grid albedo = with_noise(level.albedo), normal = with_noise(level.normal);
  const Grid noise = make_grid(level.color, [&](Spot at) {
    const Float own = total(load3(level.variance, at));
    return coarsest ? own : own + total(load3(upsampled.variance, at));
  });
  const float upsampled_weight =
      coarsest ? 0 : std::min(settings.upsampled / 8, settings.upsampled * schedule);
  const WeightProblem problem{{{{&enhanced, &enhanced, settings.gradient},
                                {&albedo, &level.albedo, settings.albedo * schedule},
                                {&normal, &level.normal, settings.normal * schedule},
                                {&level.color, &level.pilot, settings.pilot * schedule},
                                {&smooth, &smooth, upsampled_weight}}},
                              &noise,
                              settings.window,
                              settings.sweeps};
  return filter_on_simplex(problem, level.color, level.variance);
}

// Shows a level at full size, each of its pixels as a square.
void inspect_level(const Inspect& inspect, const char* name, int depth, const Grid& image,
                   const Grid& full) {
  Grid large(full.width(), full.height(), 3);
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < full.height(); ++y) {
      for (int x = 0; x < full.width(); ++x)
        large.at(c, x, y) = image.at(c, x >> depth, y >> depth);
    }
  }
  inspect("level" + std::to_string(depth) + "_" + name, large, true);
}

Estimate filter_pyramid(const Level& level, int depth, const Buffers& buffers,
                        const FilterSettings& settings, const Inspect& inspect) {
  Estimate upsampled;
  if (depth + 1 < settings.levels) {
    const Coarsening next = coarsen(level, settings.guided_upsampling);
    upsampled = upsample(filter_pyramid(next.coarse, depth + 1, buffers, settings, inspect),
                         next.blend, level.color.width(), level.color.height());
  }
  const float schedule = 1 / std::sqrt(buffers.spp);
  const Grid enhanced = enhance_gradients(level, settings, schedule);
  Estimate result = filter_level(level, enhanced, upsampled, settings, schedule);
  if (inspect) {
    for (int axis = 0; axis < 2; ++axis) {
      const Grid gradient =
          make_grid(enhanced, [&](Spot at) { return difference3(enhanced, at, axis); });
      inspect_level(inspect, axis == 0 ? "dx" : "dy", depth, gradient, buffers.primal);
    }
    if (!upsampled.color.empty()) {
      inspect_level(inspect, "upsampled", depth, upsampled.color, buffers.primal);
    }
    inspect_level(inspect, "result", depth, result.color, buffers.primal);
  }
  return result;
}

}  // namespace

Grid reconstruct_nlm(const Buffers& buffers, const FilterSettings& settings,
                     const Inspect& inspect) {
  return make_guides(buffers, settings, inspect).pilot;
}

Grid reconstruct_filtered(const Buffers& buffers, const FilterSettings& settings,
                          const Inspect& inspect) {
  Level level = make_guides(buffers, settings, inspect);
  level.color = buffers.primal;
  level.variance = buffers.primal_variance;
  for (int axis = 0; axis < 2; ++axis) {
    level.gradient[axis] =
        settings.remove_outliers ? remove_outliers(buffers, axis) : buffers.gradient[axis];
  }
  return filter_pyramid(level, 0, buffers, settings, inspect).color;
}

}  // namespace delray::DELRAY_ISA
