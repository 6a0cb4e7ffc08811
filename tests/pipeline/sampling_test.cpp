#include <random>
#include <set>

#include "core/allowance.h"
#include "formats/load.h"
#include "pipeline/farm.h"
#include "pipeline/frame_sum.h"
#include "pipeline/layers.h"
#include "pipeline/machine.h"
#include "pipeline/merge.h"
#include "support/catch.h"
#include "support/images.h"
#include "support/scratch.h"

namespace delray::test {
namespace {

TestScene example(const char* name, const std::vector<std::string>& overrides) {
  return load_scene({std::filesystem::path(DELRAY_SOURCE_DIR) / "scenes" / name}, overrides,
                    [](const std::string&) {});
}

double largest_raw_difference(const Frame& a, const Frame& b) {
  double largest = 0;
  for (const RawLayer& layer : kRawLayers) {
    largest = std::max(largest, largest_difference(a.*layer.image, b.*layer.image));
  }
  return largest;
}

TEST_CASE("Every sample goes to one batch, whose own indices leave no gap", "[pipeline]") {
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
      REQUIRE(parts()[2 + batch].spp({{0, sample}}) == counts.at(batch));
    }
    REQUIRE(counts.front() <= std::max<int64_t>(2 * counts.back(), 1));
  }
}

TEST_CASE("No batch has a render's seed, or another batch's", "[pipeline]") {
  std::set<uint64_t> seen;
  for (const uint64_t seed : {uint64_t(0), uint64_t(1), kMaxSeed}) {
    for (const Sequence sequence : {Sequence::batches, Sequence::reference}) {
      for (int batch = 0; batch < kBatches; ++batch) {
        CHECK(batch_seed(seed, sequence, batch) > kMaxSeed);
        CHECK(seen.insert(batch_seed(seed, sequence, batch)).second);
      }
    }
  }
}

TEST_CASE("Missing samples are the gaps", "[pipeline]") {
  using Ranges = std::vector<SampleRange>;
  CHECK(missing_samples({2, 20}, {{9, 12}, {0, 4}, {30, 40}}) == Ranges{{4, 9}, {12, 20}});
  CHECK(missing_samples({0, 4}, {{0, 8}}).empty());
  CHECK(joined({{4, 6}}, {{0, 4}}) == Ranges{{0, 6}});
  CHECK_THROWS_WITH(joined({{3, 6}}, {{0, 4}}), ContainsSubstring("3:4"));
}

TEST_CASE("A picture that is traced in bands is the tracer's", "[pipeline]") {
  const TestView view(
      example("box.json", {"camera.resolution=[4096,1040]", "integrator.max_bounces=1"}));
  Accumulator sum(view, {{false, 5, {}, {}}});
  sum.trace({0, 1});
  const Frame frame = sum.take();
  const Window seam = {2000, 250, 16, 790};
  Tracer tracer(view, {false, 5, seam, {}});
  tracer.trace({0, 1});
  const Image found = make_image(seam.width, seam.height, 3, [&](int c, int x, int y) {
    return frame.normal.at(c, seam.x + x, seam.y + y);
  });
  CHECK(largest_difference(found, tracer.frame().normal) == 0);
  CHECK(largest_difference(found, Image(seam.width, seam.height, 3)) > 0.5);
}

TEST_CASE("A packed scene traces what the scene does", "[pipeline]") {
  const TestView view(example("still-life.json", {"camera.resolution=[32,18]"}));
  const Sampling sampling = {{true, 7, {1, 2, 30, 15}, {}}, Sequence::reference};
  Accumulator sum(view, sampling);
  sum.trace({3, 9});
  const Frame local = sum.take();
  const std::string bytes =
      pack_frame(PackedScene(pack_scene(view.world.scene)).trace(pack_sampling(sampling), {3, 9}));
  const Frame remote = unpack_frame(bytes);
  CHECK(largest_raw_difference(local, remote) == 0);
  CHECK(largest_difference(local.extra_layers.at("batch4_dx"),
                           remote.extra_layers.at("batch4_dx")) == 0);
  CHECK(local.settings == remote.settings);
  CHECK(local.samples == remote.samples);
  CHECK_THROWS_WITH(unpack_frame(bytes.substr(0, bytes.size() - 1)),
                    ContainsSubstring("cut short"));
}

TEST_CASE("A stopped reference resumes to the uninterrupted one", "[pipeline]") {
  const Scratch folder;
  RenderOptions options;
  options.scene = DELRAY_SOURCE_DIR "/scenes/box.json";
  options.overrides = {"camera.resolution=16"};
  options.samples = {0, 200};
  const Frame whole = reference(options, {}).frame;

  options.outputs = {folder / "reference.exr"};
  RenderHooks hooks;
  hooks.should_stop = [passes = 0]() mutable { return passes++ > 0; };
  CHECK_THROWS_AS(reference(options, hooks), Stopped);
  CHECK(read_frame(options.outputs[0]).spp() < 200);
  options.resume = true;
  options.samples.reset();
  const Frame resumed = reference(options, {}).frame;
  CHECK(resumed.samples == whole.samples);
  CHECK(largest_raw_difference(resumed, whole) < 1e-5);
  CHECK(largest_difference(merge(options.outputs, {}, {}).frame.color, whole.color) < 1e-4);
}

TEST_CASE("Container limits count, wherever they are set", "[pipeline]") {
  const Scratch root;
  const int cores = default_threads(root / "");
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 4000 kB\nSwapFree: 1000 kB\n");
  SECTION("version 2") {
    root.write("proc/self/cgroup", "0::/job/step\n");
    root.write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
    CHECK(default_threads(root / "") == cores);
    CHECK(available_memory(root / "") == 5000 * 1024);
    root.write("sys/fs/cgroup/job/cpu.max", "150000 100000\n");
    CHECK(default_threads(root / "") == std::min(cores, 2));
    root.write("sys/fs/cgroup/cpu.max", "50000 100000\n");
    root.write("sys/fs/cgroup/job/memory.max", "1000000\n");
  }
  SECTION("version 1, where a container has its own group as the root") {
    root.write("proc/self/cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n3:cpuset:/\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    CHECK(default_threads(root / "") == cores);
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000000\n");
  }
  CHECK(default_threads(root / "") == 1);
  CHECK(available_memory(root / "") == 1e6);
}

TEST_CASE("A container's other processes count, and its cached files do not", "[pipeline]") {
  const Scratch root;
  root.write("proc/self/status", "RssAnon: 10 kB\n");
  SECTION("version 2") {
    root.write("proc/self/cgroup", "0::/job\n");
    root.write("sys/fs/cgroup/job/memory.max", "1000000\n");
    root.write("sys/fs/cgroup/job/memory.current", "900000\n");
    root.write("sys/fs/cgroup/job/memory.stat",
               "anon 600000\ninactive_file 200000\nactive_file 100000\n");
  }
  SECTION("version 1") {
    root.write("proc/self/cgroup", "5:memory:/\n");
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000000\n");
    root.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "900000\n");
    root.write("sys/fs/cgroup/memory/memory.stat", "inactive_file 7\ntotal_inactive_file 300000\n");
  }
  CHECK(available_memory(root / "") == 4e5);
}

}  // namespace
}  // namespace delray::test
