#pragma once

// Piecewise constant densities over [0,1), kept as cumulative shares from 0 to 1.

#include <numeric>
#include <span>

#include "core/records.h"

namespace delray {

// Writes one more share than there are weights, and returns their total. Every cell gets a little,
// so that rounding leaves none out of reach.
inline double accumulate_shares(std::span<const double> weights, float* shares) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double floor = total > 0 ? 0.005 * total / double(weights.size()) : 1;
  double sum = 0;
  shares[0] = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    sum += weights[i] + floor;
    shares[i + 1] = float(sum / (total + floor * double(weights.size())));
  }
  shares[weights.size()] = 1;
  return total;
}

namespace DELRAY_ISA {

// A coordinate, and the random number that picks it.
struct Pick {
  Int cell;
  Float u, coordinate, density;
};

// Each lane's `count` cells have their shares from its `start` on.
DELRAY_INLINE Pick pick_with(const float* shares, Int start, int count, Float u) {
  Int index = start;
  for (int span = count; span > 1; span -= span / 2) {
    index = select(gather(shares, index + span / 2) <= u, index + span / 2, index);
  }
  const Float low = gather(shares, index);
  const Float width = gather(shares + 1, index) - low;
  const Float coordinate = (to_float(index - start) + (u - low) / width) / float(count);
  return {index - start, u, coordinate, width * float(count)};
}

DELRAY_INLINE Pick pick_of(const float* shares, Int start, int count, Float coordinate) {
  const Float place = coordinate * float(count);
  const Int cell = clamp(to_int(place), 0, count - 1);
  const Float low = gather(shares, start + cell);
  const Float width = gather(shares + 1, start + cell) - low;
  return {cell, low + width * (place - to_float(cell)), coordinate, width * float(count)};
}

}  // namespace DELRAY_ISA
}  // namespace delray
