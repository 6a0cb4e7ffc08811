#include <tbb/global_control.h>
#include <tbb/info.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <latch>
#include <thread>

#include "core/lane_math.h"
#include "core/threads.h"
#include "support/catch.h"

using namespace delray;

TEST_CASE("atan2 is right in every quadrant", "[core]") {
  for (const float y : {-3.0f, -0.2f, 0.0f, 0.7f, 5.0f}) {
    for (const float x : {-2.0f, -0.1f, 0.0f, 0.4f, 9.0f}) {
      CHECK(portable::atan2(y, x).values()[0] == Approx(std::atan2(y, x)).margin(1e-6));
    }
  }
}

TEST_CASE("blocks cover a range once with the threads asked for", "[core]") {
  std::atomic<int> covered = 0;
  int threads = 0;
  with_threads(8, [&] {
    threads = thread_count();
    parallel_blocks(103, 10, [&](int begin, int end) { covered += end - begin; });
  });
  CHECK(threads == 8);
  CHECK(covered == 103);
}

TEST_CASE("one call's threads limit nobody else's", "[core]") {
  const auto allowed = [] {
    return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  };
  const size_t usual = allowed();
  with_threads(1, [&] {
    CHECK(thread_count() == 1);
    CHECK(allowed() == usual);
  });
  const int many = int(usual) + 1;
  with_threads(many,
               [&] { with_threads(many + 5, [&] { CHECK(allowed() >= size_t(many + 5)); }); });
}

TEST_CASE("a call has all its threads at once while another has only one", "[core]") {
  const int count = tbb::info::default_concurrency() + GENERATE(0, 3);
  std::latch begun(1), done(1);
  const std::jthread other([&] {
    with_threads(1, [&] {
      begun.count_down();
      done.wait();
    });
  });
  begun.wait();
  // Each body waits for all the others. The deadline only keeps a failure from hanging.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  std::atomic<int> arrived = 0, met = 0;
  with_threads(count, [&] {
    parallel_for(count, [&](int) {
      ++arrived;
      while (arrived < count && std::chrono::steady_clock::now() < deadline)
        std::this_thread::yield();
      if (arrived == count) ++met;
    });
  });
  done.count_down();
  CHECK(met == count);
}
