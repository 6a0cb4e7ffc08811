#include "pipeline/checkpoints.h"

namespace delray {
namespace {

constexpr double kUsualSeconds = 60;
// Saving then takes about 3% of the time at most.
constexpr double kSpacing = 30;

Periodic schedule_for(std::optional<double> interval) {
  if (interval) return {*interval, *interval, 0};
  return {kUsualSeconds, kUsualSeconds, kSpacing};
}

}  // namespace

Checkpoints::Checkpoints(Accumulator& sum, std::optional<double> interval, Notify notify, Save save)
    : sum_(sum),
      notify_(std::move(notify)),
      save_(std::move(save)),
      schedule_(schedule_for(interval)) {}

double Checkpoints::save_if_due() {
  return schedule_.run_if_due([&] { try_to_save(false); });
}

void Checkpoints::save(bool last) {
  if (!save_ || sum_.samples().empty()) return;
  sum_.inspect([&](Frame& frame) { save_(frame, last); });
}

void Checkpoints::try_to_save(bool last) {
  try {
    save(last);
  } catch (const Error& error) {
    notify_(fmt::format("the checkpoint failed: {}", error.what()));
  }
}

}  // namespace delray
