#include "filtering/features.h"
#include "grid/smooth.h"

namespace delray::DELRAY_ISA {

Feature make_feature(const Grid& value, const Grid& variance, bool prefilter) {
  const Grid noise = make_grid(value, [&](Spot at) { return total(load3(variance, at)); });
  if (!prefilter) return {value, noise};
  constexpr int kRadius = 2;
  Feature result{Grid(value.width(), value.height(), 3), Grid(value.width(), value.height(), 1)};
  for_each_spot(value, [&](Spot at) {
    const Float3 own = load3(value, at);
    const Float own_noise = load(noise, at), sharpness = 1.0f / max(100.0f * own_noise, 1e-4f);
    Float3 shift = Float3::all(0.0f);
    Float weights = 0.0f, left_over = 0.0f;
    for (int down = -kRadius; down <= kRadius; ++down) {
      for (int right = -kRadius; right <= kRadius; ++right) {
        const Spot other = at.moved(right, down);
        const Float3 difference = load3(value, other) - own;
        const Float excess =
            max(dot(difference, difference) - own_noise - load(noise, other), 0.0f);
        const Float distance = float(right * right + down * down) + excess * sharpness;
        const Float weight = select(inside(value, other), falloff(distance), 0.0f);
        shift += weight * difference;
        weights += weight;
        left_over += weight * weight * load(noise, other);
      }
    }
    store(result.value, at, own + shift * (1.0f / weights));
    store(result.variance, at, left_over / square(weights));
  });
  return result;
}

}  // namespace delray::DELRAY_ISA
