#pragma once

#include <functional>
#include <optional>

#include "core/error.h"
#include "pipeline/accumulator.h"
#include "pipeline/periodic.h"

namespace delray {

// Saves a growing frame from time to time, so that no long work is lost.
class Checkpoints {
 public:
  // Writes the frame, or throws Error. `last` says that there will be no other chance.
  using Save = std::function<void(Frame& frame, bool last)>;

  // With no `interval`, they are a minute apart, or more if saving is slow. With no `save`, there
  // are none.
  Checkpoints(Accumulator& sum, std::optional<double> interval, Notify notify, Save save);

  bool is_due() const { return save_ && schedule_.is_due(); }
  // Returns the seconds that it took. A failure is only reported, since the disk may have room
  // again by the next one.
  double save_if_due();

  // For work that ends short of its goal. The first throws what went wrong. The second only reports
  // it, for when another error is on its way.
  void save_last() { save(true); }
  void try_to_save_last() { try_to_save(true); }

 private:
  void save(bool last);
  void try_to_save(bool last);

  Accumulator& sum_;
  Notify notify_;
  Save save_;
  Periodic schedule_;
};

}  // namespace delray
