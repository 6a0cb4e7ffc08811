#pragma once

// When a reference has reached its target error.
//
// Rare bright paths hold most of the error of a hard scene, and until some are found the estimate
// is far too low. So one low estimate is not believed: it needs enough samples behind it, and the
// earlier estimates must have foretold it.

#include <vector>

#include "frame/header.h"
#include "scene/rare_light.h"

namespace delray {

class ErrorChecks {
 public:
  // Goes on from those that the header records.
  explicit ErrorChecks(const FrameHeader& header, const RareLight& light = {});

  // `error` is infinite if the frame has no estimate. Replaces any check of as many samples or
  // more.
  void add(int64_t spp, double error);
  // For the header to record.
  const std::vector<ErrorCheck>& recent() const { return checks_; }

  // Whether the latest check, which must be of `spp` samples, shows the target to be reached.
  bool confirm(double target, int64_t spp) const;
  // Whether so many samples have given no estimate that more are pointless.
  bool is_hopeless() const;

  // How many it takes to rule out a caustic that no path has found, and that would add `error`.
  double spp_for_caustics(double error) const;
  // When the target should be reached.
  double expected_spp(double target) const;
  // When to check next, for a frame that has `spp` now. That may be at once.
  int64_t next_spp(double target, int64_t spp) const;

 private:
  bool has_witness() const;

  RareLight light_;
  double pixels_, least_spp_;
  std::vector<ErrorCheck> checks_;  // the latest, and as many before it as still count
};

}  // namespace delray
