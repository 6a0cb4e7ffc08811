#pragma once

#include "core/stopwatch.h"
#include "pipeline/render.h"

namespace delray {

// Shows progress on standard error: a bar on a terminal, and elsewhere a plain line now and then.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar() { clear(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(const Progress& progress);
  // Makes room for another line.
  void clear();

 private:
  bool terminal_;
  bool drawn_ = false;
  Stopwatch watch_;
  double next_time_ = 0.5;
};

}  // namespace delray
