#include "reconstruct/methods.h"

#include <cmath>
#include <limits>

#include "core/threads.h"
#include "support/catch.h"
#include "synthetic.h"

namespace delray::test {
namespace {

constexpr std::array kSpecs = {
    "l2",       "l1",    "nlm",
    "filtered", "fused", "filtered:levels=4,window=5,upsampling=bilinear,enhance=off"};

void scale(Image& image, float factor) { image = Grid(image, factor).to_image(1); }

TEST_CASE("A bad spec is refused with its cause", "[reconstruct]") {
  const auto refused = [](const char* spec, const char* cause) {
    CHECK_THROWS_AS(parse_reconstruction(spec), UsageError);
    CHECK_THROWS_WITH(parse_reconstruction(spec), ContainsSubstring(cause));
  };
  refused("", "the methods are none, l2");
  refused("l3", "'l3'");
  refused("none:alpha=1", "no setting 'alpha'");
  refused("l2:beta=1", "it has alpha");
  refused("l2:alpha", "alpha must be a number");
  refused("l2:alpha=0", "from 0.001");
  refused("l2:alpha=nan", "not 'nan'");
  refused("filtered:levels=2.5", "whole number from 1 to 4");
  refused("filtered:window=4", "odd");
  refused("filtered:enhance=maybe", "on or off");
  const Reconstruction spaced = parse_reconstruction(" filtered: levels = 3, window=5 ");
  CHECK(spaced.spec == "filtered:levels=3,window=5");
  CHECK(spaced.filter.levels == 3);
}

TEST_CASE("Each integrator has one method for references, and it is unbiased", "[reconstruct]") {
  for (const bool gradients : {true, false}) {
    const auto is_it = [&](const Method& method) {
      return has_error_bars(parse_reconstruction(method.name), gradients);
    };
    REQUIRE(std::ranges::count_if(methods(), is_it) == 1);
    const Reconstruction method = parse_reconstruction(reference_reconstruction(gradients));
    CHECK_FALSE(is_biased(method));
    CHECK(needs_gradients(method) == gradients);
  }
}

TEST_CASE("With no rounds, fused needs no denoiser", "[reconstruct]") {
  const Frame frame = synthetic_frame(20, 10, 4);
  CHECK_FALSE(uses_oidn(parse_reconstruction("fused:prior=oidn,rounds=0")));
  CHECK(largest_difference(reconstructed(frame, "fused:prior=oidn,rounds=0"),
                           reconstructed(frame, "fused:rounds=0")) == 0);
}

TEST_CASE("Every setting of filtered changes the image", "[reconstruct]") {
  Frame frame = synthetic_frame(40, 30, 16);
  frame.dx.at(1, 20, 20) = 3;
  frame.albedo_variance = frame.primal_variance;
  const Image usual = reconstructed(frame, "filtered");
  for (const std::string setting :
       {"levels=1", "levels=3", "window=5", "sweeps=1", "outliers=off", "prefilter=off",
        "enhance=off", "smoothing=0", "upsampling=bilinear", "gradient=0", "albedo=0", "normal=0",
        "pilot=0", "upsampled=0"}) {
    CAPTURE(setting);
    CHECK(largest_difference(reconstructed(frame, "filtered:" + setting), usual) > 1e-4);
  }
}

TEST_CASE("Every method lowers the error, and leaves the raw layers alone", "[reconstruct]") {
  const Frame original = synthetic_frame(70, 50, 16);
  const double noisy = relative_mse(reconstructed(original, "none"), original.color);
  for (const char* spec : kSpecs) {
    CAPTURE(spec);
    Frame frame = original;
    reconstruct(frame, parse_reconstruction(spec), {});
    CHECK(relative_mse(frame.color, original.color) < noisy / 5);
    CHECK(frame.reconstruction == spec);
    CHECK(largest_difference(frame.primal, original.primal) == 0);
    CHECK(largest_difference(frame.dx, original.dx) == 0);
  }
}

TEST_CASE("Noise-free input comes back within 0.02 / sqrt(spp)", "[reconstruct]") {
  for (const int spp : {1, 64, 4096}) {
    const Frame frame = synthetic_frame(50, 40, spp, 0);
    for (const char* spec : kSpecs) {
      CAPTURE(spec, spp);
      CHECK(largest_difference(reconstructed(frame, spec), frame.color) < 0.02 / std::sqrt(spp));
    }
  }
}

TEST_CASE("Any size works, and a black frame stays black", "[reconstruct]") {
  for (const InstructionSet set : available_instruction_sets()) {
    use_instruction_set(set);
    for (const char* spec : kSpecs) {
      for (const auto& [width, height] : {std::pair{1, 1}, {1, 9}, {17, 1}, {2, 3}, {33, 5}}) {
        CAPTURE(name_of(set), spec, width, height);
        const Frame frame = synthetic_frame(width, height, 1024);
        CHECK(largest_difference(reconstructed(frame, spec), frame.color) < 0.05);
      }
      Frame black = synthetic_frame(9, 7, 4, 0);
      for (Image* layer : {&black.primal, &black.dx, &black.dy}) scale(*layer, 0);
      CHECK(largest_difference(reconstructed(black, spec), black.emission) == 0);
    }
  }
}

TEST_CASE("Threads change nothing, and instruction sets next to nothing", "[reconstruct]") {
  const Frame frame = synthetic_frame(150, 70, 16);
  for (const char* spec : kSpecs) {
    CAPTURE(spec);
    Image one, five;
    with_threads(1, [&] { one = reconstructed(frame, spec); });
    with_threads(5, [&] { five = reconstructed(frame, spec); });
    CHECK(largest_difference(one, five) == 0);
    for (const InstructionSet set : available_instruction_sets()) {
      use_instruction_set(set);
      CHECK(relative_mse(reconstructed(frame, spec), one) < 1e-7);
    }
  }
}

TEST_CASE("Scaling the lights scales the result", "[reconstruct]") {
  const Frame original = synthetic_frame(60, 40, 8);
  for (const char* spec : kSpecs) {
    const Image expected = reconstructed(original, spec);
    for (const float factor : {1000.0f, 0.001f}) {
      CAPTURE(spec, factor);
      Frame frame = original;
      for (Image* layer : {&frame.primal, &frame.emission, &frame.dx, &frame.dy})
        scale(*layer, factor);
      for (Image* layer : {&frame.primal_variance, &frame.dx_variance, &frame.dy_variance}) {
        scale(*layer, factor * factor);
      }
      CHECK(largest_difference(expected, reconstructed(frame, spec), 1 / factor) < 1e-3);
    }
  }
}

TEST_CASE("Pixels that are not finite are counted, and spoil nothing", "[reconstruct]") {
  const Frame clean = synthetic_frame(60, 40, 256);
  Frame broken = clean;
  int place = 0;
  for (Image* layer :
       {&broken.primal, &broken.dx, &broken.dy, &broken.primal_variance, &broken.dx_variance,
        &broken.albedo, &broken.normal, &broken.normal_variance, &broken.emission}) {
    layer->at(0, 5 + 5 * place, 4) = std::numeric_limits<float>::quiet_NaN();
    layer->at(2, 5 + 5 * place, 13) = std::numeric_limits<float>::infinity();
    ++place;
  }
  for (const Method& method : methods()) {
    if (method.needs.halves) continue;
    CAPTURE(method.name);
    Frame frame = broken;
    std::string told;
    reconstruct(frame, parse_reconstruction(method.name),
                [&](const std::string& text) { told += text; });
    CHECK_THAT(told, ContainsSubstring("2 in primal"));
    CHECK(largest_difference(frame.color, reconstructed(clean, method.name)) < 0.1);
  }
}

TEST_CASE("Intermediate images are added on request, and never left stale", "[reconstruct]") {
  Frame frame = synthetic_frame(31, 21, 16);
  frame.emission = {};
  frame.extra_layers["coverage"] = Image(31, 21, 1);
  reconstruct(frame, parse_reconstruction("filtered:intermediates=on"), {});
  for (const std::string name :
       {"sure_choice", "level0_dx", "level1_dy", "level0_upsampled", "level1_result"}) {
    CHECK(frame.extra_layers.at("stage_" + name).width() == 31);
  }
  CHECK(largest_difference(frame.extra_layers.at("stage_level0_result"), frame.color) == 0);
  CHECK(largest_difference(frame.extra_layers.at("stage_pilot"), reconstructed(frame, "nlm")) == 0);
  reconstruct(frame, parse_reconstruction("l2"), {});
  CHECK(frame.extra_layers.size() == 1);
}

}  // namespace
}  // namespace delray::test
