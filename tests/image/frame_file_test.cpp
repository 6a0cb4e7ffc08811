#include "image/frame_file.h"

#include "core/dispatch.h"
#include "core/error.h"
#include "core/files.h"
#include "image/exr.h"
#include "image/image_file.h"
#include "support/catch.h"
#include "support/images.h"
#include "support/scratch.h"

namespace delray::test {
namespace {

constexpr std::array kColorImages = {
    &Frame::color,       &Frame::primal, &Frame::emission,        &Frame::primal_variance,
    &Frame::dx,          &Frame::dy,     &Frame::dx_variance,     &Frame::dy_variance,
    &Frame::albedo,      &Frame::normal, &Frame::albedo_variance, &Frame::normal_variance,
    &Frame::mixed_primal};

Frame full_frame() {
  Frame frame;
  frame.window = {3, 2, 5, 4};
  frame.full_width = 16;
  frame.full_height = 9;
  unsigned seed = 0;
  for (const auto image : kColorImages) frame.*image = noise_image(5, 4, 3, ++seed);
  frame.depth = noise_image(5, 4, 1, 20);
  frame.extra_layers["coverage_Cube.001 é"] = noise_image(5, 4, 1, 21);
  frame.extra_layers["standard_error"] = noise_image(5, 4, 3, 22);
  frame.seed = 0xfedcba9876543210;
  frame.samples = {{0, 8}, {int64_t(1) << 40, (int64_t(1) << 40) + 3}};
  frame.tone_map = ToneMap::filmic;
  frame.scene_hash = "00ff";
  frame.settings = {{"integrator", "gradient"}, {"note", "a,b=\"c\"\n"}, {"empty", ""}};
  frame.seconds = {{"render", 0.1 + 0.2}};
  return frame;
}

void check_same(const Frame& a, const Frame& b) {
  CHECK(a.window == b.window);
  CHECK(a.full_width == b.full_width);
  CHECK(a.full_height == b.full_height);
  for (const auto image : kColorImages) CHECK(largest_difference(a.*image, b.*image) == 0);
  CHECK(largest_difference(a.depth, b.depth) == 0);
  REQUIRE(a.extra_layers.size() == b.extra_layers.size());
  for (const auto& layer : a.extra_layers) {
    CHECK(largest_difference(layer.second, b.extra_layers.at(layer.first)) == 0);
  }
  CHECK(a.seed == b.seed);
  CHECK(a.samples == b.samples);
  CHECK(a.tone_map == b.tone_map);
  CHECK(a.scene_hash == b.scene_hash);
  CHECK(a.settings == b.settings);
  CHECK(a.seconds == b.seconds);
}

}  // namespace

TEST_CASE("a frame comes back from its file unchanged", "[image]") {
  const Scratch scratch;
  write_output(scratch / "a.EXR", full_frame());
  check_same(read_frame(scratch / "a.EXR"), full_frame());
  CHECK(largest_difference(read_image(scratch / "a.EXR"), full_frame().color) == 0);
}

TEST_CASE("a colour-only frame has R G B and the header", "[image]") {
  const Scratch scratch;
  write_output(scratch / "a.exr", full_frame(), Layers::color);
  CHECK(read_exr_parts(scratch / "a.exr")[0].channels == std::vector<std::string>{"B", "G", "R"});
  const Frame frame = read_frame(scratch / "a.exr");
  CHECK(frame.primal.empty());
  CHECK(frame.spp() == 11);
}

TEST_CASE("files that are not whole frames of a known format are refused", "[image]") {
  const Scratch scratch;
  const Frame frame = full_frame();
  write_frame(scratch / "good.exr", frame);
  const auto rewritten = [&](const std::string& key, const std::string& value) {
    ExrPart part = read_exr_parts(scratch / "good.exr")[0];
    part.text[key] = value;
    write_exr(scratch / "bad.exr", part,
              {{"R", &frame.color, 0},
               {"G", &frame.color, 1},
               {"B", &frame.color, 2},
               {"dx.R", &frame.dx, 0}});
    return scratch / "bad.exr";
  };
  CHECK_THROWS_WITH(read_frame(rewritten("delray/format", "2")), ContainsSubstring("newer"));
  CHECK_THROWS_WITH(read_frame(rewritten("delray/samples", "8:2")), ContainsSubstring("samples"));
  CHECK_THROWS_WITH(read_frame(rewritten("delray/seed", "-1")), ContainsSubstring("seed"));
  CHECK_THROWS_WITH(read_frame(rewritten("comment", "")), ContainsSubstring("dx.G"));
  CHECK_THROWS_WITH(read_frame(scratch / "none.exr"), ContainsSubstring("No such file"));

  write_image(scratch / "plain.exr", frame.color);
  CHECK_FALSE(is_frame_file(scratch / "plain.exr"));
  CHECK_THROWS_WITH(read_frame(scratch / "plain.exr"), ContainsSubstring("not a frame"));

  const std::string bytes = read_file(scratch / "good.exr");
  for (size_t size = 0; size < bytes.size(); size += 97) {
    CHECK_THROWS_AS(read_frame(scratch.write("cut.exr", bytes.substr(0, size))), Error);
  }
}

TEST_CASE("a frame's PNG is tone-mapped once and its PFM is linear", "[image]") {
  const Scratch scratch;
  Frame frame = full_frame();
  frame.color.at(0, 0, 0) = 0.18f;
  frame.tone_map = ToneMap::srgb;
  write_output(scratch / "a.png", frame);
  write_output(scratch / "a.pfm", frame);
  CHECK(read_image_file(scratch / "a.png").bytes.at(0) == 118);
  CHECK(largest_difference(read_image(scratch / "a.pfm"), frame.color) == 0);
  CHECK_THROWS_AS(write_output(scratch / "a.jpg", frame), UsageError);
}

TEST_CASE("tone curves follow their formulas on every instruction set", "[image]") {
  const std::vector<float> values = {-1, 0, 1e-3f, 0.18f, 0.5f, 1, 7, INFINITY, NAN};
  const Image image =
      make_image(int(values.size()), 1, 1, [&](int, int x, int) { return values[x]; });
  const auto check = [&](ToneMap curve, double (*formula)(double)) {
    const Image expected = make_image(image.width(), 1, 1, [&](int, int x, int) {
      return values[x] > 0 ? std::min(formula(std::min(values[x], 1e20f)), 1.0) : 0.0;
    });
    CHECK(largest_difference(tone_mapped(image, curve), expected) < 1e-6);
  };
  for (const InstructionSet set : available_instruction_sets()) {
    use_instruction_set(set);
    check(ToneMap::linear, [](double v) { return v; });
    check(ToneMap::gamma, [](double v) { return std::pow(v, 1 / 2.2); });
    check(ToneMap::reinhard, [](double v) { return std::pow(v / (1 + v), 1 / 2.2); });
    check(ToneMap::filmic, [](double v) {
      const double x = std::max(v - 0.004, 0.0);
      return (6.2 * x * x + 0.5 * x) / (6.2 * x * x + 1.7 * x + 0.06);
    });
    check(ToneMap::srgb, [](double v) {
      return v < 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
    });
  }
}

}  // namespace delray::test
