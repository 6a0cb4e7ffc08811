#include "poisson/cross_weighted.h"
#include "poisson/pooled_variance.h"
#include "poisson/weights.h"

namespace delray::DELRAY_ISA {

Grid solve_cross_weighted(const Buffers& data, const Buffers& guide) {
  const Grid spread = pooled_variance(guide.primal_variance, 2, 0, 1, 0);
  const float least = 1e-5f / guide.spp;
  PoissonWeights weights;
  weights.value = make_grid(spread, [&](Spot at) { return 1.0f / (load(spread, at) + least); });
  for (int axis = 0; axis < 2; ++axis) {
    const Grid edges = pooled_variance(guide.gradient_variance[axis], 1, 0.7f, 0.7f, 0);
    weights.gradient[axis] = make_grid(edges, [&](Spot at) {
      return 1.0f / (load(edges, at) + 0.01f * load(spread, at) + 0.1f * least);
    });
  }
  Grid x = data.mixed_primal;
  solve_poisson(data.mixed_primal, data.gradient, std::move(weights), 1e-4f, x);
  return x;
}

}  // namespace delray::DELRAY_ISA
