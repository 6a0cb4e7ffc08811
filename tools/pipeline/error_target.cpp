#include "pipeline/error_target.h"

#include <algorithm>
#include <cmath>

#include "frame/frame.h"

namespace delray {
namespace {

constexpr int64_t kFirstCheck = 4 * int64_t(kBatches);
// The witness is an earlier check with at most 1 / kWitnessGap of the samples.
constexpr double kWitnessGap = 1.5;
// In samples of the whole picture: too few to stop on, and enough to need no witness.
constexpr double kFewSamples = 1 << 16, kManySamples = 1 << 23;
constexpr int64_t kManySpp = 256;
// Caustics are looked for down to this fraction of the picture, and with up to this many samples.
constexpr double kLeastCaustic = 0.01, kMostForCaustics = 1 << 28;

}  // namespace

// A light that is brighter than the spp makes fireflies of more than 1. A small picture gets the
// samples to meet some, and a large one has them already.
ErrorChecks::ErrorChecks(const FrameHeader& header, const RareLight& light)
    : light_(light),
      pixels_(double(header.window.width) * header.window.height),
      least_spp_(std::clamp(light.brightest, kFewSamples / pixels_, 16 * kFewSamples / pixels_)) {
  for (const auto& [spp, error] : header.error_checks) {
    if (spp > 0 && spp <= header.spp() && error >= 0) add(spp, error);
  }
}

void ErrorChecks::add(int64_t spp, double error) {
  // Estimates from before the first light was found say nothing about later ones.
  std::erase_if(checks_, [&](const ErrorCheck& check) {
    return check.spp >= spp || std::isinf(check.error);
  });
  if (spp < kFirstCheck) return;
  checks_.push_back({spp, error});
  while (checks_.size() > 2 && kWitnessGap * double(checks_[1].spp) <= double(spp)) {
    checks_.erase(checks_.begin());
  }
}

bool ErrorChecks::has_witness() const {
  return kWitnessGap * double(checks_.front().spp) <= double(checks_.back().spp);
}

// A missing caustic of brightness 0.1, over a fraction f of the picture, adds about f to the
// relMSE. A path that finds it carries about half the light's radiance L, so one in 5 L / f does.
// Three times as many paths miss it only once in twenty runs.
double ErrorChecks::spp_for_caustics(double error) const {
  if (!light_.has_caustics) return 0;
  return std::min(15 * light_.brightest / std::max(error, kLeastCaustic), kMostForCaustics) /
         pixels_;
}

double ErrorChecks::expected_spp(double target) const {
  if (checks_.empty()) return kFirstCheck;
  const auto spp = double(checks_.back().spp);
  double expected = std::max(least_spp_, spp_for_caustics(target));
  if (!has_witness() && (spp < kManySpp || spp * pixels_ < kManySamples)) {
    expected = std::max(expected, kWitnessGap * double(checks_.front().spp));
  }
  // The error falls as 1 / spp, and the worst of the recent forecasts counts.
  for (const ErrorCheck& check : checks_) {
    expected = std::max(expected, double(check.spp) * check.error / target);
  }
  return expected;
}

bool ErrorChecks::confirm(double target, int64_t spp) const {
  return !checks_.empty() && checks_.back().spp == spp && expected_spp(target) <= double(spp);
}

bool ErrorChecks::is_hopeless() const {
  return !checks_.empty() && std::isinf(checks_.back().error) && checks_.back().spp > kFirstCheck &&
         double(checks_.back().spp) * pixels_ >= kManySamples;
}

int64_t ErrorChecks::next_spp(double target, int64_t spp) const {
  if (checks_.empty() || checks_.back().spp != spp) return std::max(spp, kFirstCheck);
  const auto now = double(spp);
  return int64_t(std::ceil(std::clamp(1.02 * expected_spp(target), 1.05 * now, 2 * now)));
}

}  // namespace delray
