#include "frame/frame_sum.h"

#include <random>

#include "frame/batches.h"
#include "support/catch.h"
#include "support/images.h"

namespace delray::test {
namespace {

// One sample of one pixel, which has this value in every raw layer.
Frame one_sample(int64_t index, float value) {
  Frame frame;
  frame.window = {0, 0, frame.full_width = 1, frame.full_height = 1};
  frame.sequence = Sequence::batches;
  frame.samples = {{index, index + 1}};
  frame.rays = 10;
  for (const Layer& layer : kLayerTable) {
    if (!layer.is_raw()) continue;
    frame.*layer.image = make_image(1, 1, layer.channels(), [&](int, int, int) { return value; });
  }
  copy_to_batch(frame, first_run(frame.samples[0]).batch);
  return frame;
}

TEST_CASE("Every sample goes to one batch, whose own indices leave no gap", "[frame]") {
  std::array<int64_t, kBatches> counts{};
  std::mt19937_64 random(1);
  int64_t sample = 0;
  while (sample < kMaxSamples) {
    const int64_t end = std::min(kMaxSamples, sample + 1 + int64_t(random() % (sample / 9 + 2)));
    const BatchRun run = first_run({sample, end});
    REQUIRE(run.own.begin == counts.at(run.batch));
    REQUIRE(run.own.end > run.own.begin);
    counts.at(run.batch) = run.own.end;
    sample += run.own.end - run.own.begin;
    REQUIRE(sample <= end);
    for (int batch = 0; batch < kBatches; ++batch) {
      REQUIRE(batch_spp({{0, sample}}, batch) == counts.at(batch));
    }
    REQUIRE(counts.front() <= std::max<int64_t>(2 * counts.back(), 1));
  }
}

TEST_CASE("Missing samples are the gaps", "[frame]") {
  using Ranges = std::vector<SampleRange>;
  CHECK(missing_samples({2, 20}, {{9, 12}, {0, 4}, {30, 40}}) == Ranges{{4, 9}, {12, 20}});
  CHECK(missing_samples({0, 4}, {{0, 8}}).empty());
  CHECK(joined({{4, 6}}, {{0, 4}}) == Ranges{{0, 6}});
  CHECK_THROWS_WITH(joined({{3, 6}}, {{0, 4}}), ContainsSubstring("3:4"));
}

TEST_CASE("Every layer adds up as its row says, in the halves and batches too", "[frame]") {
  Frame sum = one_sample(0, 1), second = one_sample(2, 5);
  sum.color = sum.standard_error = sum.extra_layers["stage_a"] = sum.primal;
  second.expected_emission = second.depth;
  add_frame(sum, second);
  for (const Layer& layer : kLayerTable) {
    CAPTURE(layer.name());
    const Image& image = sum.*layer.image;
    REQUIRE(image.empty() == (layer.adding == Layer::Adding::dropped));
    if (layer.adding == Layer::Adding::mean) CHECK(image.at(0, 0, 0) == 3);
    if (layer.adding == Layer::Adding::variance) CHECK(image.at(0, 0, 0) == 4);
    CHECK(largest_difference(sum.halves[0].*layer.image, layer.is_in_halves() ? image : Image()) ==
          0);
    CHECK((sum.halves[1].*layer.image).empty());
    if (layer.is_in_batches()) CHECK((sum.batches[2].*layer.image).at(0, 0, 0) == 5);
  }
  CHECK(sum.extra_layers.empty());
  CHECK(sum.rays == 20);
}

TEST_CASE("A sum does without a layer that one frame lacks, unless methods read it", "[frame]") {
  Frame sum = one_sample(0, 1), other = one_sample(1, 2);
  other.depth = {};
  add_frame(sum, other);
  CHECK(sum.depth.empty());
  other = one_sample(2, 2);
  other.albedo = {};
  CHECK_THROWS_WITH(add_frame(sum, other), ContainsSubstring("the same layers"));
}

}  // namespace
}  // namespace delray::test
