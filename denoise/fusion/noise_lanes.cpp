#include "fusion/noise.h"
#include "grid/smooth.h"
#include "poisson/pooled_variance.h"

namespace delray::DELRAY_ISA {

PoissonWeights measurement_weights(const Buffers& buffers, const NoiseTuning& tuning) {
  const Grid level = smooth(grey(buffers.primal), 2);
  const Grid values = pooled_variance(buffers.primal_variance, 2.5f, tuning.value_own,
                                      tuning.value_near, tuning.value_typical);
  // Samples that all agree may still have missed a path that is rarer than one in spp.
  const auto unseen = [&, factor = tuning.unseen / (buffers.spp * buffers.spp)](Spot at) {
    return (square(load(level, at)) + 1e-4f) * factor;
  };
  const auto pooled_closely = [&](const Grid& variances) {
    return pooled_variance(variances, 0.9f, tuning.edge_own, tuning.edge_near, tuning.edge_typical);
  };
  // Where shifts fail, a gradient is as noisy as its two pixels, and only repeats what they say.
  // The mixed primal then has no more samples than the primal.
  const Grid pixels = pooled_closely(buffers.primal_variance);
  Grid failure(values.width(), values.height(), 2);
  PoissonWeights weights;
  for (int axis = 0; axis < 2; ++axis) {
    const Grid edges = pooled_closely(buffers.gradient_variance[axis]);
    weights.gradient[axis] = make_grid(edges, [&](Spot at) {
      const Float unshifted = load(pixels, at) + load(pixels, at.next(axis)) + unseen(at);
      const Float failed = min(load(edges, at) / unshifted, 1.0f);
      store(failure, at, failed, axis);
      const Float variance = load(edges, at) * (1.0f + tuning.edge_failure * failed) +
                             tuning.edge_primal * load(values, at) + 0.1f * unseen(at);
      return select(inside(edges, at.next(axis)), 1.0f / variance, 0.0f);
    });
  }
  weights.value = make_grid(values, [&](Spot at) {
    const Float failed = load(failure, at, 0) + load(failure, at.previous(0), 0) +
                         load(failure, at, 1) + load(failure, at.previous(1), 1);
    return 1.0f / (load(values, at) * (1.0f + tuning.value_failure * failed) + unseen(at));
  });
  return weights;
}

// Each pixel knows what its neighbours know, through edges that act as resistors in series.
Grid solution_variance(const PoissonWeights& weights) {
  constexpr int kHops = 3;
  Grid precision = weights.value;
  for (int hop = 1; hop <= kHops; ++hop) {
    precision = make_grid(precision, [&](Spot at) {
      Float sum = load(weights.value, at);
      const auto add = [&](Float edge, Spot other) {
        const Float known = load(precision, other);
        sum += edge * (known / (edge + known + 1e-30f));
      };
      for (int axis = 0; axis < 2; ++axis) {
        add(load(weights.gradient[axis], at), at.next(axis));
        add(load(weights.gradient[axis], at.previous(axis)), at.previous(axis));
      }
      return hop < kHops ? sum : 1.0f / sum;
    });
  }
  return precision;
}

Grid without_spikes(const Grid& image, const Grid& variance, const NoiseTuning& tuning) {
  return make_grid(image, [&](Spot at) {
    Float3 highest = Float3::all(0.0f);
    for (int i = 0; i < 9; ++i) {
      const Float3 other = load3(image, at.moved(i % 3 - 1, i / 3 - 1));
      if (i != 4) highest += not_negative(other - highest);
    }
    const Float3 excess = not_negative(load3(image, at) - highest);
    const Float noise = square(tuning.spike * load(variance, at));
    return load3(image, at) - excess * (noise / (noise + square(mean(excess * excess)) + 1e-30f));
  });
}

}  // namespace delray::DELRAY_ISA
