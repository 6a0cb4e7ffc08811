#pragma once

// Piecewise constant densities over [0,1), kept as cumulative distributions (CDFs) from 0 to 1.

#include <numeric>
#include <span>

#include "core/records.h"

namespace delray {

// Writes one more value than there are weights, and returns their total. Every cell gets a little,
// so that rounding leaves none out of reach.
inline double write_cdf(std::span<const double> weights, float* cdf) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double floor = total > 0 ? 0.005 * total / double(weights.size()) : 1;
  double sum = 0;
  cdf[0] = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    sum += weights[i] + floor;
    cdf[i + 1] = float(sum / (total + floor * double(weights.size())));
  }
  cdf[weights.size()] = 1;
  return total;
}

namespace DELRAY_ISA {

// A coordinate, and the random number that picks it.
struct Pick {
  Int cell;
  Float u, coordinate, density;
};

// Each lane's `count` cells, a power of two, have their CDF from its `start` on. The lanes
// search one by one, which overlaps their loads better than a chain of gathers does.
inline Pick pick_with(const float* cdf, Int start, Int count, Float u) {
  auto indices = start.values();
  const auto counts = count.values();
  const auto us = u.values();
  std::array<float, kLanes> lows, highs;
  for (int i = 0; i < kLanes; ++i) {
    const float* found = cdf + indices[i];
    for (int step = counts[i] / 2; step > 0; step /= 2) found += step & -int(found[step] <= us[i]);
    indices[i] = int32_t(found - cdf);
    lows[i] = found[0];
    highs[i] = found[1];
  }
  const Int index = Int::load(indices.data());
  const Float low = Float::load(lows.data()), width = Float::load(highs.data()) - low;
  const Float coordinate = (to_float(index - start) + (u - low) / width) / to_float(count);
  return {index - start, u, coordinate, width * to_float(count)};
}

DELRAY_INLINE Pick pick_of(const float* cdf, Int start, Int count, Float coordinate) {
  const Float place = coordinate * to_float(count);
  const Int cell = clamp(to_int(place), 0, count - 1);
  const Float low = gather(cdf, start + cell);
  const Float width = gather(cdf + 1, start + cell) - low;
  return {cell, low + width * (place - to_float(cell)), coordinate, width * to_float(count)};
}

}  // namespace DELRAY_ISA
}  // namespace delray
