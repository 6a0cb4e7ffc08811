#include "core/dispatch.h"
#include "core/threads.h"
#include "frame/frame_file.h"
#include "frame/image_output.h"
#include "metrics/compare_files.h"
#include "support/catch.h"
#include "support/images.h"
#include "support/scratch.h"

namespace delray::test {
namespace {

Image constant(double value, int width = 20, int height = 10, int channels = 3) {
  return make_image(width, height, channels, [&](int, int, int) { return value; });
}

Image with_noise(const Image& image, double deviation, unsigned seed) {
  const Image noise = noise_image(image.width(), image.height(), 3, seed);
  return make_image(image.width(), image.height(), 3, [&](int c, int x, int y) {
    return image.at(c, x, y) + (noise.at(c, x, y) - 0.5) * std::sqrt(12.0) * deviation;
  });
}

}  // namespace

TEST_CASE("the pixelwise metrics follow their formulas", "[metrics]") {
  CompareOptions options;
  options.epsilon = 0.25;
  const Comparison result = compare(constant(-1, 20, 10, 1), constant(2, 20, 10, 4), options);
  CHECK(result["mse"].value == 9);
  CHECK(result["relmse"].value == Approx(9 / 4.25));
  CHECK(result["relmse"].formula == "mean of (x-r)^2 / (r^2 + 0.25)");
  CHECK(result["mape"].value == Approx(3 / 2.25));
  CHECK(result["smape"].value == Approx(3 / 3.25));
  CHECK(result["psnr"].value == Approx(0).margin(1e-5));
  CHECK(compare(constant(3e38), constant(-3e38))["relmse"].value == Approx(4));
}

TEST_CASE("equal images of any size score perfectly, even black ones", "[metrics]") {
  for (const Image& image : {noise_image(1, 1, 3, 1), noise_image(3, 40, 3, 1), constant(0)}) {
    for (const Score& score : compare(image, image).scores) {
      CAPTURE(score.name, image.width());
      CHECK(score.value == (score.name == "psnr" ? INFINITY : score.name == "ssim" ? 1 : 0));
    }
  }
  CHECK(compare(constant(0.1), constant(0))["flip"].value > 0.9);
}

TEST_CASE("scores don't depend on threads, and hardly on the instruction set", "[metrics]") {
  const Image reference = noise_image(70, 50, 3, 1), test = with_noise(reference, 0.1, 2);
  Comparison one, many;
  with_threads(1, [&] { one = compare(test, reference); });
  with_threads(5, [&] { many = compare(test, reference); });
  for (const Score& score : one.scores) CHECK(many[score.name].value == score.value);
  for (const InstructionSet set : available_instruction_sets()) {
    use_instruction_set(set);
    for (const Score& score : compare(test, reference).scores) {
      CHECK(score.value == Approx(one[score.name].value).epsilon(1e-4));
    }
  }
}

TEST_CASE("trimming drops the worst pixels and no others", "[metrics]") {
  Image test = constant(2);
  test.at(0, 3, 4) = test.at(2, 9, 9) = 1000;
  CompareOptions options;
  options.trim = 0.01;
  CHECK(compare(test, constant(1), options)["mse"].value == 1);
  options.trim = 0.005;
  CHECK(compare(test, constant(1), options)["mse"].value > 1000);
}

TEST_CASE("a reference's own noise is taken out", "[metrics]") {
  const Image truth = constant(1, 128, 128);
  const Comparison result =
      compare(with_noise(truth, 0.02, 1), with_noise(truth, 0.02, 2), {}, constant(0.02, 128, 128));
  CHECK(result["mse"].value == Approx(8e-4).epsilon(0.03));
  CHECK(result["mse_floor"].value == Approx(4e-4));
  CHECK(result["mse_corrected"].value == Approx(4e-4).epsilon(0.03));
  CHECK(result["relmse_corrected"].value == Approx(4e-4 / 1.01).epsilon(0.03));
}

TEST_CASE("non-finite pixels are counted, left out and marked", "[metrics]") {
  Image test = constant(0.5), reference = constant(0.5);
  test.at(1, 2, 3) = NAN;
  reference.at(0, 7, 7) = INFINITY;
  CompareOptions options;
  options.maps = true;
  const Comparison result = compare(test, reference, options);
  CHECK(result.nonfinite_pixels == 2);
  CHECK(result["relmse"].value == 0);
  CHECK(result["flip"].value == 0);
  const Image colors = colored_map(result["flip"]);
  CHECK(colors.at(1, 2, 3) == 1);
  CHECK(colors.at(1, 3, 3) == 0);
  CHECK_THROWS_WITH(compare(constant(NAN), reference), ContainsSubstring("no pixel is finite"));
}

TEST_CASE("delray compare", "[metrics]") {
  const Scratch scratch;
  Frame frame;
  frame.window = {0, 0, 20, 10};
  frame.full_width = 20;
  frame.full_height = 10;
  frame.color = make_image(20, 10, 3, [](int, int x, int y) { return x + 20 * y; });
  frame.standard_error = constant(0.5);
  write_frame(scratch / "r.exr", frame);
  const Image crop =
      make_image(4, 3, 3, [](int, int x, int y) { return x + 5 + 20 * (y + 2) + 1; });
  write_image(scratch / "x.exr", crop, {8, {5, 2, 4, 3}, frame.window});
  const auto run = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"compare", "x.exr", "r.exr"});
    return scratch.delray(more);
  };

  SECTION("finds a crop in its reference, and takes out the noise") {
    CHECK_THAT(run({"--json"}).out,
               ContainsSubstring("\"mse\": 1,") && ContainsSubstring("\"mse_corrected\": 0.75,"));
    CHECK_THAT(run({}).out, ContainsSubstring("(r^2 + 0.01)"));
  }
  SECTION("sets the exit status") {
    CHECK(run({"--threshold", "mse=1", "--threshold", "ssim=0.5"}).status == 0);
    CHECK(run({"--threshold", "mse=0.9"}).status == 1);
    CHECK(run({"--metrics", "PSNR", "--threshold", "mse_corrected=0.8"}).status == 0);
    CHECK(run({"--threshold", "ssim=1.1"}).status == 1);
    CHECK(run({"--threshold", "msee=1"}).status == 2);
    CHECK(run({"--threshold", "mse=low"}).status == 2);
    CHECK(run({"--trim", "5"}).status == 2);
    frame.color.at(0, 5, 2) = NAN;
    write_frame(scratch / "r.exr", frame);
    CHECK(run({"--threshold", "mse=100"}).status == 1);
  }
  SECTION("writes maps") {
    CHECK(run({"--maps", "maps", "--metrics", "relmse,flip"}).status == 0);
    CHECK(read_image(scratch / "maps/flip.png").width() == 4);
    CHECK(!exists(scratch / "maps/mse.png"));
  }
  SECTION("refuses other pixels") {
    write_image(scratch / "r.exr", crop, {8, {6, 2, 4, 3}, frame.window});
    CHECK_THAT(run({}).err, ContainsSubstring("x.exr is the crop 5,2,4,3 of 20x10, but r.exr"));
    write_image(scratch / "r.exr", constant(1, 30, 10));
    CHECK(run({}).status == 1);
  }
}

}  // namespace delray::test
