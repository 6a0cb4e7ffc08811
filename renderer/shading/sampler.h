#pragma once

// Owen-scrambled Sobol points. Every pair of dimensions is the same (0,2)-sequence, shuffled and
// scrambled on its own (Burley 2020), so there is no limit on dimensions.

#include "core/records.h"

namespace delray {

// One sample's random numbers.
template <class F>
struct Stream {
  IntOf<F> seed;
  IntOf<F> reversed_index;
};

namespace DELRAY_ISA {

// A bijection in which every input bit affects every output bit.
DELRAY_INLINE UInt mix_bits(UInt x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

DELRAY_INLINE UInt reverse_bits(UInt x) {
  x = ((x >> 1) & 0x55555555U) | ((x & 0x55555555U) << 1);
  x = ((x >> 2) & 0x33333333U) | ((x & 0x33333333U) << 2);
  x = ((x >> 4) & 0x0f0f0f0fU) | ((x & 0x0f0f0f0fU) << 4);
  x = ((x >> 8) & 0x00ff00ffU) | ((x & 0x00ff00ffU) << 8);
  return (x >> 16) | (x << 16);
}

// Owen scrambling of a number given with its bits reversed: each bit is flipped by a hash of those
// below it (Laine and Karras 2011, with Vegdahl's constants).
DELRAY_INLINE UInt scramble_reversed(UInt x, UInt seed) {
  x ^= x * 0x3d20adeaU;
  x = (x + seed) * ((seed >> 16) | 1U);
  x ^= x * 0x05526c56U;
  return reverse_bits(x ^ (x * 0x53a22864U));
}

inline Stream<Float> make_stream(uint64_t seed, Int pixel, Int sample) {
  const UInt low = mix_bits(uint32_t(seed) + 0x632be5abU);
  const UInt high = mix_bits((low + 0x9e3779b9U) ^ uint32_t(seed >> 32U));
  return {reinterpret<Int>(mix_bits(mix_bits(reinterpret<UInt>(pixel) + low) ^ high)),
          reinterpret<Int>(reverse_bits(reinterpret<UInt>(sample)))};
}

// The sample's point in [0,1)^2 for the given pair of dimensions.
DELRAY_INLINE Vec2<Float> draw(const Stream<Float>& stream, int pair) {
  const UInt order = mix_bits(reinterpret<UInt>(stream.seed) + uint32_t(pair) * 0x9e3779b9U);
  const UInt seed_x = mix_bits(order + 0x68bc21ebU);
  const UInt seed_y = mix_bits(order + 0x02e5be93U);
  const UInt x = scramble_reversed(reinterpret<UInt>(stream.reversed_index), order);
  // Sobol's second matrix is Pascal's triangle modulo 2, which factors into five butterflies.
  UInt y = x;
  y ^= (y >> 1) & 0x55555555U;
  y ^= (y >> 2) & 0x33333333U;
  y ^= (y >> 4) & 0x0f0f0f0fU;
  y ^= (y >> 8) & 0x00ff00ffU;
  y ^= y >> 16;
  return {to_float(reinterpret<Int>(scramble_reversed(x, seed_x) >> 8)) * 0x1p-24f,
          to_float(reinterpret<Int>(scramble_reversed(y, seed_y) >> 8)) * 0x1p-24f};
}

// Says whether u fell below `probability`, and stretches it back over [0,1) for further use.
DELRAY_INLINE Mask choose(Float& u, Float probability) {
  const Mask below = u < probability;
  u = min(select(below, u, u - probability) / select(below, probability, 1.0f - probability),
          kBelowOne);
  return below;
}

}  // namespace DELRAY_ISA
}  // namespace delray
