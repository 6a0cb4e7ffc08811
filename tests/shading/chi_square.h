#pragma once

#include <functional>
#include <optional>
#include <random>

#include "core/records.h"

namespace delray::test {

// The tests drive the lanes with one value at a time.
inline float value_of(portable::Float lanes) { return lanes.values()[0]; }
inline Vec3f value_of(const portable::Vec& lanes) {
  return {value_of(lanes.x), value_of(lanes.y), value_of(lanes.z)};
}

class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}
  float next() { return float(engine_() >> 8U) * 0x1p-24f; }
  Vec2<portable::Float> pair() { return {next(), next()}; }

 private:
  std::mt19937 engine_;
};

// Pearson's test of a sampler of directions against its density. A sample may fail; the density
// then integrates to less than 1.
class DirectionTest {
 public:
  DirectionTest(const std::function<std::optional<Vec3f>(Random&)>& sample,
                const std::function<double(Vec3f)>& density);

  // At a level of 1e-5. `tilt` plants a fault: it moves that fraction of the density from one half
  // of the cells to the other.
  bool passes(double tilt = 0) const;

 private:
  std::vector<double> observed_, expected_;
};

}  // namespace delray::test
