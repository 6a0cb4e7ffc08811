#include <cmath>

#include "core/threads.h"
#include "frame/frame_sum.h"
#include "pipeline/accumulator.h"
#include "pipeline/finishing.h"
#include "reconstruct/error_bars.h"
#include "reconstruct/unbiased.h"
#include "support/catch.h"
#include "support/images.h"
#include "support/scene_folder.h"

namespace delray::test {
namespace {

constexpr int kSide = 12;

// The corner of the block and the ball, with their shadows.
const View& view() {
  static const TestView box(load_scene({DELRAY_SOURCE_DIR "/scenes/box.json"},
                                       {"camera.resolution=48"}, [](const std::string&) {}));
  return box;
}

Frame trace(SampleRange range, uint64_t seed, Sequence sequence, bool gradients = true) {
  Accumulator sum(view(), {{gradients, seed, {20, 33, kSide, kSide}, {}}, sequence});
  sum.trace(range);
  return sum.take();
}

Frame finished(Frame frame, const char* method) {
  Finishing finishing;
  finishing.reconstruction = parse_reconstruction(method);
  finish_frame(frame, finishing, [](const std::string&) {});
  return frame;
}

// From plain path tracing, so that it owes nothing to the gradients.
const Frame& truth() {
  static const Frame frame = finished(trace({0, 1 << 15}, 0, Sequence::reference, false), "none");
  return frame;
}

template <class Term>
double mean_over_pixels(Term term) {
  double sum = 0;
  for (int c = 0; c < 3; ++c) {
    for (int i = 0; i < kSide * kSide; ++i) {
      sum += term([=](const Image& image) { return double(image.at(c, i % kSide, i / kSide)); });
    }
  }
  return sum / (3 * kSide * kSide);
}

double square(double x) { return x * x; }
const Image& error_of(const Frame& frame) { return frame.standard_error; }

// Less the truth's own noise.
double relmse(const Image& image) {
  return mean_over_pixels([&](auto at) {
    return (square(at(image) - at(truth().color)) - square(at(error_of(truth())))) /
           (square(at(truth().color)) + 0.01);
  });
}

// How many standard errors the images' mean brightness lies from the truth's.
double brightness_z(const std::vector<Image>& images) {
  double sum = 0, squares = 0;
  for (const Image& image : images) {
    const double error = mean_over_pixels([&](auto at) { return at(image) - at(truth().color); });
    sum += error;
    squares += error * error;
  }
  const auto n = double(images.size());
  // The truth's pixels are independent, but the channels of one are not.
  const double truth_variance =
      mean_over_pixels([&](auto at) { return square(at(error_of(truth()))); }) / (kSide * kSide);
  return sum / n / std::sqrt((squares / n - square(sum / n)) / (n - 1) + truth_variance);
}

// The mean over the pixels of z^2, which is 1 without bias.
double pixel_chi_square(const std::vector<Image>& images) {
  const auto n = double(images.size());
  return mean_over_pixels([&](auto at) {
    double sum = 0, squares = 0;
    for (const Image& image : images) {
      sum += at(image);
      squares += square(at(image));
    }
    const double variance = (squares / n - square(sum / n)) / (n - 1);
    return square(sum / n - at(truth().color)) / (variance + square(at(error_of(truth()))));
  });
}

TEST_CASE("unbiased passes z-tests that a frame's own weights, or a 2% loss, fail",
          "[pipeline][long]") {
  truth();
  std::vector<Image> sound(256), planted(sound.size()), darkened(sound.size());
  parallel_for(int(sound.size()), [&](int seed) {
    const Frame frame = finished(trace({0, 8}, seed, Sequence::batches), "unbiased");
    sound[seed] = frame.color;
    planted[seed] = solve_unbiased(frame, frame, {});
    darkened[seed] = make_image(
        kSide, kSide, 3, [&](int c, int x, int y) { return 0.98 * frame.color.at(c, x, y); });
  });
  CHECK(std::abs(brightness_z(sound)) < 3);
  CHECK(pixel_chi_square(sound) < 1.5);
  CHECK(std::abs(brightness_z(darkened)) > 4);
  CHECK(pixel_chi_square(planted) > 2);
}

TEST_CASE("A reference's intervals cover the truth, and it knows its error", "[pipeline]") {
  truth();
  const bool gradients = GENERATE(true, false);
  std::vector<Frame> frames(32);
  parallel_for(int(frames.size()), [&](int i) {
    frames[i] = finished(trace({0, 160}, i + 1, Sequence::reference, gradients),
                         gradients ? "unbiased" : "none");
  });
  const auto coverage = [&](double width) {
    double sum = 0;
    for (const Frame& frame : frames) {
      sum += mean_over_pixels([&](auto at) {
        return std::abs(at(frame.color) - at(truth().color)) <=
               width * std::hypot(at(error_of(frame)), at(error_of(truth())));
      });
    }
    return sum / double(frames.size());
  };
  CHECK(coverage(1.96) == Approx(0.95).margin(0.03));
  // Error bars that were wrong by a factor of 1.5 would show.
  CHECK(coverage(1.96 / 1.5) < 0.92);
  CHECK(coverage(1.96 * 1.5) > 0.98);

  double estimated = 0, found = 0;
  for (const Frame& frame : frames) {
    estimated += estimated_relmse(frame).value();
    found += relmse(frame.color);
  }
  CHECK(estimated / found == Approx(1).margin(0.15));
}

TEST_CASE("With independent samples the error falls as 1 / spp", "[pipeline][long]") {
  truth();
  constexpr int kSeeds = 24, kFirst = 32, kLevels = 5;
  // The last, a biased method, shows that the test can fail.
  const std::array methods = {"none", "l2", "unbiased", "nlm"};
  std::vector<std::array<std::array<double, kLevels>, 4>> errors(kSeeds);
  parallel_for(kSeeds, [&](int seed) {
    Frame sum;
    for (int level = 0, sample = 0; level < kLevels; ++level) {
      // Samples of one seed are stratified, so each has a seed of its own.
      for (; sample < kFirst << level; ++sample) {
        add_frame(sum, trace({sample, sample + 1}, sample * kSeeds + seed, Sequence::batches));
      }
      for (size_t m = 0; m < methods.size(); ++m) {
        errors[seed][m][level] = relmse(finished(sum, methods[m]).color);
      }
    }
  });
  for (size_t m = 0; m < methods.size(); ++m) {
    double covariance = 0, variance = 0;
    for (int level = 0; level < kLevels; ++level) {
      double total = 0;
      for (const auto& run : errors) total += run[m][level];
      const double x = level - (kLevels - 1) / 2.0;
      covariance += x * std::log2(total);
      variance += x * x;
    }
    const double slope = covariance / variance;
    INFO(methods[m] << " has the slope " << slope);
    CHECK((std::abs(slope + 1) < 0.05) == (m + 1 < methods.size()));
  }
}

}  // namespace
}  // namespace delray::test
