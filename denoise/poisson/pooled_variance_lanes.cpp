#include "grid/smooth.h"
#include "poisson/pooled_variance.h"

namespace delray::DELRAY_ISA {

Grid pooled_variance(const Grid& variances, float sigma, float own, float near, float typical) {
  const Grid variance = grey(variances), means = smooth(variance, sigma);
  const auto plain = [&](Spot at) { return own * load(variance, at) + near * load(means, at); };
  if (typical == 0) return make_grid(variance, plain);
  const Grid roots =
      smooth(make_grid(variance, [&](Spot at) { return sqrt(sqrt(load(variance, at))); }), sigma);
  return make_grid(variance,
                   [&](Spot at) { return plain(at) + typical * square(square(load(roots, at))); });
}

}  // namespace delray::DELRAY_ISA
