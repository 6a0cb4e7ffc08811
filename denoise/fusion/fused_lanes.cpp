#include "fusion/energy.h"
#include "fusion/fused.h"
#include "fusion/noise.h"
#include "fusion/oidn.h"
#include "fusion/regression.h"
#include "grid/smooth.h"
#include "poisson/solver.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr float kTolerance = 0.05f;

DELRAY_INLINE Float mean_square(const Float3& a) { return mean(a * a); }

// Moves `image` toward `other` by fraction(spot, squared distance) of the way.
template <class Fraction>
void blend(Grid& image, const Grid& other, const Fraction& fraction) {
  for_each_spot(image, [&](Spot at) {
    const Float3 way = load3(other, at) - load3(image, at);
    store(image, at, load3(image, at) + way * fraction(at, mean_square(way)));
  });
}

// What the samples say without a prior.
struct Evidence {
  PoissonWeights weights;
  Grid image, variance;
};

// The variance of the error in a prior's gradients along `axis`. `gap` is the evidence less it.
Grid gradient_doubt(const Prior& prior, const Evidence& evidence, const Grid& gap, int axis,
                    float spp, const TrustTuning& tuning) {
  const Grid& noise = evidence.variance;
  Grid misfits(gap.width(), gap.height(), 2);  // as they are, and over what noise would give
  for_each_spot(gap, [&](Spot at) {
    const Float misfit = mean_square(difference3(gap, at, axis));
    const Float precision = max(load(evidence.weights.gradient[axis], at),
                                1.0f / (load(noise, at) + load(noise, at.next(axis))));
    store(misfits, at, misfit, 0);
    store(misfits, at, min(misfit * precision, 1e6f), 1);
  });
  misfits = smooth(misfits, tuning.spread);
  // A firefly's variance says nothing of the prior that has removed it.
  const auto doubt = [&](Spot at) {
    const Float limit = 4.0f * mean_square(load3(prior.color, at)) + 4e-3f;
    return tuning.noise * min(load(noise, at), limit) + tuning.dissent * load(prior.dissent, at);
  };
  return make_grid(gap, [&](Spot at) {
    const Float surprise = min(square(load(misfits, at, 1)), 50.0f);
    return 0.5f * (doubt(at) + doubt(at.next(axis))) +
           tuning.slope / spp * mean_square(difference3(prior.color, at, axis)) +
           load(misfits, at) * (tuning.misfit + tuning.contradiction * surprise);
  });
}

// The variance of the error in a prior's colours.
Grid value_doubt(const Evidence& evidence, const Grid& gap, const EdgeGrids& edges,
                 const TrustTuning& tuning) {
  const Grid drift = smooth(gap, 1.5f);
  const Grid misfit =
      smooth(make_grid(gap, [&](Spot at) { return mean_square(load3(drift, at)); }), 1.5f);
  return make_grid(gap, [&](Spot at) {
    return tuning.value_edges * (load(edges[0], at) + load(edges[1], at)) +
           tuning.value_noise * load(evidence.variance, at) +
           tuning.value_misfit * load(misfit, at);
  });
}

// The image that best fits both the samples and the prior, each weighted by one over its variance.
Grid fuse(const Buffers& buffers, const Evidence& evidence, const Prior& prior,
          const TrustTuning& tuning, PoissonSolver& solver) {
  Grid x = prior.color;
  const Grid gap = make_grid(x, [&](Spot at) { return load3(evidence.image, at) - load3(x, at); });
  // Two terms for one unknown are one term, with their weighted mean and their total weight.
  const auto combine = [&](const Grid& measured, const Grid& weight, const auto& believed,
                           const Grid& doubt, Grid& total_weight) {
    return make_grid(x, [&](Spot at) {
      const Float trust = 1.0f / load(doubt, at), sum = load(weight, at) + trust;
      store(total_weight, at, sum);
      return load3(measured, at) * (load(weight, at) / sum) + believed(at) * (trust / sum);
    });
  };
  EdgeGrids doubts, gradient;
  for (int axis = 0; axis < 2; ++axis) {
    doubts[axis] = gradient_doubt(prior, evidence, gap, axis, buffers.spp, tuning);
    const auto believed = [&](Spot at) { return difference3(x, at, axis); };
    gradient[axis] = combine(buffers.gradient[axis], evidence.weights.gradient[axis], believed,
                             doubts[axis], solver.weights().gradient[axis]);
  }
  const auto believed = [&](Spot at) { return load3(x, at); };
  const Grid value = combine(buffers.mixed_primal, evidence.weights.value, believed,
                             value_doubt(evidence, gap, doubts, tuning), solver.weights().value);
  solver.solve(value, gradient, kTolerance, x);
  return x;
}

}  // namespace

Grid reconstruct_fused(const Buffers& buffers, const FusionSettings& settings,
                       const Inspect& inspect) {
  const Tuning& tuning = settings.tuning;
  const auto show = [&](const std::string& name, const Grid& image) {
    if (inspect) inspect(name, image, true);
  };
  // First, so that its memory is free again before the rest is needed.
  const Grid network =
      settings.oidn ? denoise_with_oidn(buffers.primal, buffers.albedo, buffers.normal) : Grid();

  Evidence evidence{measurement_weights(buffers, tuning.noise), buffers.mixed_primal, {}};
  evidence.variance = solution_variance(evidence.weights);
  PoissonSolver solver(buffers.primal);
  solver.weights() = evidence.weights;
  solver.solve(buffers.mixed_primal, buffers.gradient, kTolerance, evidence.image);
  show("weighted", evidence.image);
  evidence.image = without_spikes(evidence.image, evidence.variance, tuning.noise);

  Grid x = evidence.image;
  for (int round = 0; round < settings.rounds; ++round) {
    // The round before took out only part of the noise. But a firefly must not become a hole.
    const auto further = [&](Spot at, Float change) {
      const Float limit = tuning.overshoot_limit * mean_square(load3(x, at)) + 1e-12f;
      return -tuning.overshoot * limit / (limit + change);
    };
    if (round > 0) blend(x, evidence.image, further);
    Prior prior = regress(x, evidence.variance, buffers, tuning.rounds[round].regression);
    if (settings.oidn && round + 1 == settings.rounds) {
      // Never all of it: the network sees only the base paths, and makes blobs of their fireflies.
      const Float fraction = std::min(tuning.oidn_spp / (tuning.oidn_spp + buffers.spp), 0.6f);
      blend(prior.color, network, [&](Spot, Float) { return fraction; });
    }
    show("prior" + std::to_string(round + 1), prior.color);
    x = fuse(buffers, evidence, prior, tuning.rounds[round].trust, solver);
  }
  if (settings.restore_energy) restore_energy(buffers.mixed_primal, x);
  return make_grid(x, [&](Spot at) { return not_negative(load3(x, at)); });
}

}  // namespace delray::DELRAY_ISA
