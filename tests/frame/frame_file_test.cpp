#include "frame/frame_file.h"

#include "core/error.h"
#include "core/files.h"
#include "frame/header_text.h"
#include "frame/image_output.h"
#include "support/catch.h"
#include "support/images.h"
#include "support/scratch.h"

namespace delray::test {
namespace {

Frame full_frame() {
  Frame frame;
  frame.window = {3, 2, 5, 4};
  frame.full_width = 16;
  frame.full_height = 9;
  unsigned seed = 0;
  for (const Layer& layer : kLayerTable) {
    frame.*layer.image = noise_image(5, 4, layer.channels(), ++seed);
  }
  frame.halves[1].dx_variance = noise_image(5, 4, 3, ++seed);
  frame.batches[7].emission = noise_image(5, 4, 3, ++seed);
  frame.extra_layers["coverage_Cube.001 é"] = noise_image(5, 4, 1, ++seed);
  frame.extra_layers["mine"] = noise_image(5, 4, 3, ++seed);
  frame.seed = 0xfedcba9876543210;
  frame.samples = {{0, 8}, {int64_t(1) << 40, (int64_t(1) << 40) + 3}};
  frame.tone_map = ToneMap::filmic;
  frame.scene_hash = "00ff";
  frame.overrides = "";
  frame.scene_digest = "ab";
  frame.rules = kLatestRules;
  frame.integrator = Integrator::gradient;
  frame.sequence = Sequence::reference;
  frame.rays = 1234;
  frame.reconstruction = "l2:alpha=0.5";
  frame.blurs = {"box:1:rect=0,0,2,2", "stack:2"};
  frame.mask_folder = "masks";
  frame.relmse = 0.00369238;
  frame.unfinished = true;
  frame.goal = {SampleRange{0, 64}, 0.0, 1e-4};
  frame.error_checks = {{32, INFINITY}, {64, 0.25}};
  frame.study = {"l2+box:1", 2, "cd", ""};
  frame.seconds.render = 0.1 + 0.2;
  frame.seconds.unknown = {{"upload", 2}};
  frame.unknown_settings = {{"note", "a,b=\"c\"\n"}, {"empty", ""}};
  return frame;
}

void check_same_layers(const LayerSet& a, const LayerSet& b) {
  for (const Layer& layer : kLayerTable) {
    CHECK(largest_difference(a.*layer.image, b.*layer.image) == 0);
  }
}

void check_same(const Frame& a, const Frame& b) {
  CHECK(a.header() == b.header());
  check_same_layers(a, b);
  for (int i = 0; i < 2; ++i) check_same_layers(a.halves[i], b.halves[i]);
  for (int i = 0; i < kBatches; ++i) check_same_layers(a.batches[i], b.batches[i]);
  REQUIRE(a.extra_layers.size() == b.extra_layers.size());
  for (const auto& layer : a.extra_layers) {
    CHECK(largest_difference(layer.second, b.extra_layers.at(layer.first)) == 0);
  }
}

}  // namespace

TEST_CASE("a frame comes back from its file unchanged", "[frame]") {
  const Scratch scratch;
  write_output(scratch / "a.EXR", full_frame());
  check_same(read_frame(scratch / "a.EXR"), full_frame());
  CHECK(largest_difference(read_image(scratch / "a.EXR"), full_frame().color) == 0);
}

TEST_CASE("settings and layers have the names and spellings of format 1", "[frame]") {
  const std::map<std::string, std::string> expected = {{"set", ""},
                                                       {"scene_file", "ab"},
                                                       {"rules", "0.2"},
                                                       {"integrator", "gradient"},
                                                       {"sequence", "reference"},
                                                       {"half1_spp", "7"},
                                                       {"rays", "1234"},
                                                       {"bad_samples", "0"},
                                                       {"reconstruct", "l2:alpha=0.5"},
                                                       {"blur", "box:1:rect=0,0,2,2\nstack:2"},
                                                       {"masks", "masks"},
                                                       {"relmse", "0.00369238"},
                                                       {"unfinished", "yes"},
                                                       {"goal_samples", "0:64"},
                                                       {"goal_seconds", "0"},
                                                       {"goal_error", "0.0001"},
                                                       {"error_checks", "32:inf,64:0.25"},
                                                       {"method", "l2+box:1"},
                                                       {"threads", "2"},
                                                       {"build", "cd"},
                                                       {"ingredients", ""},
                                                       {"note", "a,b=\"c\"\n"},
                                                       {"empty", ""}};
  CHECK(settings_text(full_frame()) == expected);
  CHECK(settings_text({}).empty());

  const Scratch scratch;
  write_frame(scratch / "a.exr", full_frame());
  const ExrPart part = read_exr_parts(scratch / "a.exr")[0];
  for (const char* channel : {"R", "Z", "normal_variance.X", "expected_emission.Y",
                              "half2_dx_variance.B", "batch8_emission.G"}) {
    CAPTURE(channel);
    CHECK(part.has(channel));
  }
}

TEST_CASE("a setting that can't be read is kept, until it is set", "[frame]") {
  ExrPart part = exr_header(full_frame());
  for (const char* name : {"relmse", "sequence", "goal_samples", "error_checks"}) {
    part.text[std::string("delray/settings/") + name] = "32:1,what";
  }
  FrameHeader header = parse_header("a.exr", part);
  CHECK((!header.relmse && !header.goal.samples && header.error_checks.empty()));
  CHECK(settings_text(header).at("sequence") == "32:1,what");
  CHECK(settings_text(header).at("relmse") == "32:1,what");
  header.relmse = 0.5;
  CHECK(settings_text(header).at("relmse") == "0.5");
}

TEST_CASE("an extra layer can't take the name of another", "[frame]") {
  Frame frame = full_frame();
  frame.extra_layers[GENERATE("dx", "standard_error", "half1_dx")] = frame.color;
  CHECK_THROWS_WITH(write_frame(Scratch() / "a.exr", frame), ContainsSubstring("is taken"));
}

TEST_CASE("a colour-only frame has R G B and the header", "[frame]") {
  const Scratch scratch;
  write_output(scratch / "a.exr", full_frame(), Layers::color);
  CHECK(read_exr_parts(scratch / "a.exr")[0].channels == std::vector<std::string>{"B", "G", "R"});
  const Frame frame = read_frame(scratch / "a.exr");
  CHECK(frame.primal.empty());
  CHECK(frame.spp() == 11);
}

TEST_CASE("files that are not whole frames of a known format are refused", "[frame]") {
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

TEST_CASE("a frame's PNG is tone-mapped once and its PFM is linear", "[frame]") {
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

}  // namespace delray::test
