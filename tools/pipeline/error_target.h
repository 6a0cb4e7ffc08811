#pragma once

// When a reference has reached its target error.
//
// Rare bright paths hold most of the error of a hard scene, and until some are found the estimate
// is far too low. So one low estimate is not believed: it needs enough samples behind it, and the
// earlier estimates must have foretold it.

#include <vector>

#include "image/frame.h"

namespace delray {

// The estimates so far, as "SPP:ERROR,SPP:ERROR".
inline constexpr const char* kErrorChecksSetting = "error_checks";

class ErrorChecks {
 public:
  // Goes on from those that the header records. `brightest` is the radiance of the scene's
  // brightest light, and so the most that one path is likely to carry.
  explicit ErrorChecks(const Frame& header, double brightest = 0);

  // `error` is infinite if the frame has no estimate. Replaces any check of as many samples or
  // more.
  void add(int64_t spp, double error);
  void record(Frame& frame) const;

  // Whether the latest check, which must be of `spp` samples, shows the target to be reached.
  bool confirm(double target, int64_t spp) const;
  // Whether so many samples have given no estimate that more are pointless.
  bool is_hopeless() const;

  // When the target should be reached.
  double expected_spp(double target) const;
  // When to check next, for a frame that has `spp` now. That may be at once.
  int64_t next_spp(double target, int64_t spp) const;

 private:
  struct Check {
    int64_t spp;
    double error;
  };

  bool has_witness() const;

  double pixels_, least_spp_;
  std::vector<Check> checks_;  // the latest, and as many before it as still count
};

}  // namespace delray
