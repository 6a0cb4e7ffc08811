#pragma once

// The hybrid shift (Lin et al. 2022) of each base path to the four neighbouring pixels.
//
// An offset path replays its base's random numbers, with a Jacobian of 1, until the base takes
// rough lobes at two vertices in a row. It then connects to the second of them, the junction, and
// reuses the rest. A ray that leaves the scene or is absorbed counts as ending on a rough vertex.
//
// Every reason for a shift to fail holds for the reverse shift too, which keeps gradients unbiased:
// - the offset itself takes two rough lobes in a row before its base does;
// - either path samples a direction of zero value;
// - the connection is blocked, lies in another medium, or meets the junction from the other side.

#include "transport/wave.h"

namespace delray::DELRAY_ISA {

// Keeps the offset paths in step with their bases, and fills in Wave::pairings.
class Shifter {
 public:
  Shifter(const View& view, const Job& job, Wave& wave);

  // Call once the bases' first vertices are found, before they scatter.
  void start();
  // At each depth, call the first before the bases are collected and the second once they have
  // advanced.
  void follow(int depth);
  void settle();
  // Call when every base has ended.
  void finish();

 private:
  void join(int32_t base);
  void set_emission_aside();

  const View& view_;
  const Job& job_;
  Wave& wave_;
  SlotList replaying_, connecting_;  // offsets
  SlotList joined_, watched_;        // bases; the watched ones have not scattered since they joined
  int settled_ = 0;                  // of joined_
};

}  // namespace delray::DELRAY_ISA
