#pragma once

#include <algorithm>

#include "core/stopwatch.h"

namespace delray {

// When to break off tracing for work that recurs, so that it takes only a fraction of the time.
class Periodic {
 public:
  // It is first due after `first` seconds. Each later wait lasts at least `least` seconds, and
  // `spacing` times as long as the work last took.
  Periodic(double first, double least, double spacing)
      : wait_(first), least_(least), spacing_(spacing) {}

  bool is_due() const { return waited_.seconds() >= wait_; }

  // Returns the seconds that it took.
  template <class Work>
  double run_if_due(const Work& work) {
    if (!is_due()) return 0;
    const Stopwatch watch;
    work();
    const double cost = watch.seconds();
    wait_ = std::max(least_, spacing_ * cost);
    waited_ = {};
    return cost;
  }

 private:
  Stopwatch waited_;
  double wait_, least_, spacing_;
};

}  // namespace delray
