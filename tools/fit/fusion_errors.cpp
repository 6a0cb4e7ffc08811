// fusion_errors METHOD FRAME REFERENCE [FRAME REFERENCE]...
//
// What fit.py minimises. Each line of input holds the numbers of a Tuning, in the order of
// kTuning, and is answered by a line with each frame's relMSE.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <sstream>
#include <vector>

#include "core/threads.h"
#include "frame/frame_file.h"
#include "grid/smooth.h"
#include "image/image_file.h"
#include "metrics/compare.h"
#include "reconstruct/reconstruct.h"

namespace delray {
namespace {

struct Example {
  Frame frame;
  Image reference;
};

Tuning parse_tuning(const std::string& line) {
  std::array<float, sizeof(Tuning) / sizeof(float)> numbers{};
  std::istringstream words(line);
  for (float& number : numbers) words >> number;
  if (std::string more; words.fail() || words >> more) {
    throw Error("expected {} constants; build fusion_errors again if tuning.h has changed",
                numbers.size());
  }
  return std::bit_cast<Tuning>(numbers);
}

// Wider windows would leave the margins that the kernels were compiled with.
bool is_safe(const Tuning& tuning) {
  return std::ranges::all_of(tuning.rounds, [](const RoundTuning& round) {
    return round.regression.reach <= kTuning.rounds[0].regression.reach &&
           round.trust.spread <= portable::kMostSigma;
  });
}

double error_of(Example& example, const Reconstruction& reconstruction) {
  if (!is_safe(reconstruction.fusion.tuning)) return HUGE_VAL;
  reconstruct(example.frame, reconstruction, [](const std::string&) {});
  const Comparison comparison =
      compare(example.frame.color, example.reference, {.metrics = {"relmse"}});
  // Scores leave such pixels out, and a fit would learn to make them.
  return comparison.nonfinite_pixels > 0 ? HUGE_VAL : comparison["relmse"].value;
}

void answer_lines(const std::vector<std::string>& arguments) {
  if (arguments.size() < 3 || arguments.size() % 2 == 0) {
    throw Error("expected a method, and then each frame and its reference");
  }
  Reconstruction reconstruction = parse_reconstruction(arguments[0]);
  std::vector<Example> examples;
  for (size_t i = 1; i < arguments.size(); i += 2) {
    examples.push_back({read_frame(arguments[i]), read_image(arguments[i + 1])});
  }
  std::vector<double> errors(examples.size());
  for (std::string line; std::getline(std::cin, line);) {
    reconstruction.fusion.tuning = parse_tuning(line);
    parallel_for(int(examples.size()),
                 [&](int i) { errors[i] = error_of(examples[i], reconstruction); });
    std::cout << fmt::format("{}\n", fmt::join(errors, " ")) << std::flush;
  }
}

}  // namespace
}  // namespace delray

int main(int count, char** words) {
  try {
    delray::with_threads(0, [&] { delray::answer_lines({words + 1, words + count}); });
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "fusion_errors: " << error.what() << '\n';
    return 1;
  }
}
