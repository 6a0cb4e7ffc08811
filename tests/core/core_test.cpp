#include <tbb/global_control.h>

#include <atomic>
#include <cmath>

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
