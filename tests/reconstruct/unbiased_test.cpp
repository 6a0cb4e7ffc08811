#include "reconstruct/unbiased.h"

#include <cmath>
#include <random>

#include "frame/frame_file.h"
#include "support/catch.h"
#include "support/scratch.h"
#include "synthetic.h"

namespace delray::test {
namespace {

// Adds rare bright samples, each with the variance that it would cause, and takes their
// expectation off everywhere. Weights that see them give them too little say.
Frame with_fireflies(uint32_t seed) {
  constexpr float kChance = 0.02f, kSize = 2;
  Frame frame = synthetic_frame(24, 16, 16, 1, seed);
  std::mt19937 engine(~seed);
  for (int y = 0; y < 16; ++y) {
    for (int x = 0; x < 24; ++x) {
      const float spike = float(engine() >> 8U) * 0x1p-24f < kChance ? kSize : 0;
      for (int c = 0; c < 3; ++c) {
        frame.primal.at(c, x, y) += spike - kChance * kSize;
        frame.primal_variance.at(c, x, y) += spike * spike;
      }
    }
  }
  return frame;
}

// How many standard errors the image's mean lies from the truth's, over many pairs of frames.
template <class Solve>
double bias_in_standard_errors(const Solve& solve) {
  constexpr int kTrials = 200;
  double sum = 0, squares = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Frame first = with_fireflies(2 * trial), second = with_fireflies(2 * trial + 1);
    const Image image = solve(first, second);
    double error = 0;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) error += image.at(1, x, y) - first.color.at(1, x, y);
    }
    sum += error;
    squares += error * error;
  }
  return std::abs(sum) / std::sqrt(squares - sum * sum / kTrials);
}

TEST_CASE("Weights from the other half leave no bias, and a half's own do", "[reconstruct]") {
  CHECK(bias_in_standard_errors(
            [](const Frame& a, const Frame& b) { return reconstruct_unbiased(a, b, {}); }) < 3);
  CHECK(bias_in_standard_errors(
            [](const Frame& a, const Frame&) { return solve_unbiased(a, a, {}); }) > 10);
}

TEST_CASE("Noise-free data come back unchanged, whatever the guide", "[reconstruct]") {
  for (const auto& [width, height] : {std::pair{1, 1}, {1, 9}, {17, 1}, {45, 31}}) {
    const Frame clean = synthetic_frame(width, height, 4, 0);
    for (const float noise : {0.0f, 5.0f}) {
      const Frame guide = synthetic_frame(width, height, 1, noise);
      CHECK(largest_difference(solve_unbiased(clean, guide, {}), clean.color) < 1e-4);
    }
  }
}

TEST_CASE("unbiased reads the halves that a saved frame keeps", "[reconstruct]") {
  const Frame first = synthetic_frame(40, 30, 12, 1, 1), second = synthetic_frame(40, 30, 4, 1, 2);
  Frame whole = synthetic_frame(40, 30, 16);
  CHECK_THROWS_WITH(reconstructed(whole, "unbiased"), ContainsSubstring("two independent halves"));
  whole.sequence = Sequence::batches;
  // Of these, 12 go to the first half and 4 to the second.
  whole.samples = {{0, 8}, {32, 36}, {40, 44}};
  whole.halves = {LayerSet(first), LayerSet(second)};
  const Scratch scratch;
  write_frame(scratch / "frame.exr", whole);
  const Image image = reconstructed(read_frame(scratch / "frame.exr"), "unbiased");
  CHECK(largest_difference(image, reconstruct_unbiased(first, second, {})) == 0);
  CHECK(relative_mse(image, whole.color) <
        relative_mse(reconstructed(whole, "none"), whole.color) / 5);
  CHECK_THROWS_WITH(reconstruct_unbiased(first, synthetic_frame(4, 3, 4), {}),
                    ContainsSubstring("4x3"));
}

}  // namespace
}  // namespace delray::test
