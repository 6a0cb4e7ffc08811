// Fusion, mostly on rendered frames, whose noise has the heavy tails that it is made for.

#include <cstdlib>

#include "synthetic.h"
#include "transport/traced.h"

namespace delray::test {
namespace {

const View& glossy_corner() {
  static const TestView view(SceneFolder().load(
      corner_scene(R"({"type": "rough_plastic", "albedo": [0.7, 0.2, 0.1], "roughness": 0.1})",
                   R"({"type": "sphere", "emission": 200, "bsdf": {"type": "null"},
                       "transform": {"position": [-1.2, 0.3, -0.9], "scale": 0.12}},)" +
                       std::string(kSky)),
      {"camera.resolution=[48,36]"}));
  return view;
}

Frame corner_frame(int spp) { return traced(glossy_corner(), tracing(true, spp), spp); }

const Image& corner_truth() {
  static const Image truth = reconstructed(corner_frame(4096), "l2");
  return truth;
}

double error_of(const Frame& frame, const std::string& spec) {
  return relative_mse(reconstructed(frame, spec), corner_truth());
}

TEST_CASE("fused beats the other methods, and keeps converging", "[reconstruct][long]") {
  double previous = 1;
  for (const int spp : {1, 4, 16, 64, 256}) {
    const Frame frame = corner_frame(spp);
    const double error = error_of(frame, "fused");
    for (const char* rival : {"none", "l2", "l1", "filtered", "fused:rounds=0"}) {
      CAPTURE(spp, rival);
      if (spp >= 4 || rival == std::string("none")) CHECK(error < error_of(frame, rival));
    }
    CHECK(error < previous / 1.3);
    previous = error;
  }
}

TEST_CASE("fused keeps the light that weighting by variance loses", "[reconstruct]") {
  const Frame frame = corner_frame(4);
  const double unbiased = mean_of(reconstructed(frame, "l2"));
  CHECK(mean_of(reconstructed(frame, "fused")) == Approx(unbiased).epsilon(0.01));
  CHECK(mean_of(reconstructed(frame, "fused:energy=off")) < 0.99 * unbiased);
}

TEST_CASE("A firefly leaves fused no spot and no dipole", "[reconstruct]") {
  Frame frame = synthetic_frame(64, 48, 64);
  const Image clean = reconstructed(frame, "fused");
  constexpr int kX = 40, kY = 12;
  const auto add = [](Image& layer, Image& variance, int x, int y, float value) {
    for (int c = 0; c < 3; ++c) {
      layer.at(c, x, y) += value;
      variance.at(c, x, y) += value * value;
    }
  };
  add(frame.primal, frame.primal_variance, kX, kY, 10);
  add(frame.dx, frame.dx_variance, kX - 1, kY, 10);
  add(frame.dx, frame.dx_variance, kX, kY, -10);
  add(frame.dy, frame.dy_variance, kX, kY - 1, 10);
  // Its light is kept, and spread over its region.
  CHECK(largest_difference(reconstructed(frame, "fused"), clean) < 0.1);
  CHECK(largest_difference(reconstructed(frame, "l2"), clean) > 1);
}

TEST_CASE("The prior oidn works, or says how to get it", "[reconstruct]") {
  const Frame frame = corner_frame(2);
  try {
    const Image image = reconstructed(frame, "fused:prior=oidn");
    CHECK(relative_mse(image, corner_truth()) < error_of(frame, "l2") / 2);
    CHECK(largest_difference(image, reconstructed(frame, "fused")) > 0.01);
  } catch (const Error& error) {
    CHECK(std::getenv("OpenImageDenoise_ROOT") == nullptr);
    CHECK_THAT(error.what(), ContainsSubstring("conda-forge openimagedenoise"));
  }
}

}  // namespace
}  // namespace delray::test
