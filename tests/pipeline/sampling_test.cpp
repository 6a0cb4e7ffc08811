#include <tbb/global_control.h>

#include <set>

#include "core/allowance.h"
#include "core/threads.h"
#include "frame/header_text.h"
#include "frame/named_images.h"
#include "pipeline/budget.h"
#include "pipeline/farm.h"
#include "pipeline/machine.h"
#include "pipeline/merge.h"
#include "support/catch.h"
#include "support/images.h"
#include "support/scene_folder.h"
#include "support/scratch.h"

namespace delray::test {
namespace {

TestScene example(const char* name, const std::vector<std::string>& overrides) {
  return load_scene({std::filesystem::path(DELRAY_SOURCE_DIR) / "scenes" / name}, overrides,
                    [](const std::string&) {});
}

double largest_raw_difference(const Frame& a, const Frame& b) {
  double largest = 0;
  for (const Layer& layer : kLayerTable) {
    if (!layer.is_raw()) continue;
    largest = std::max(largest, largest_difference(a.*layer.image, b.*layer.image));
  }
  return largest;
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
  const std::string bytes = pack_frame(
      PackedScene(pack_scene(view.world.scene, view.shot)).trace(pack_sampling(sampling), {3, 9}));
  const Frame remote = unpack_frame(bytes);
  CHECK(largest_raw_difference(local, remote) == 0);
  REQUIRE_FALSE(local.batches[3].dx.empty());
  CHECK(largest_difference(local.batches[3].dx, remote.batches[3].dx) == 0);
  CHECK(settings_text(local) == settings_text(remote));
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

TEST_CASE("A frame has the channels that were planned for it", "[pipeline]") {
  RenderOptions options;
  options.scene = DELRAY_SOURCE_DIR "/scenes/box.json";
  options.overrides = {"camera.resolution=16"};
  options.samples = {0, kBatches};
  options.gradients = GENERATE(true, false);
  for (const auto make : {render, reference}) {
    const Frame frame = make(options, {}).frame;
    const Sampling sampling = {{options.gradients, 0, {}, {}}, frame.sequence};
    CHECK(bytes_of(frame) == Image::bytes(frame.window, frame_channels(sampling, {})));
  }
}

TEST_CASE("A world that is built on one thread limits nobody else's", "[pipeline]") {
  const auto allowed = [] {
    return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  };
  const size_t usual = allowed();
  with_threads(1, [&] {
    const World world(example("box.json", {}));
    CHECK(allowed() == usual);
  });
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
