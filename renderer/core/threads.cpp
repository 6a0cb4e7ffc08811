#include "core/threads.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace delray {
namespace {

// x86 is many times slower on denormals; other processors need nothing.
struct FlushDenormals {
#ifdef __x86_64__
  unsigned saved = _mm_getcsr();
  FlushDenormals() { _mm_setcsr(saved | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(saved); }
#endif
};

}  // namespace

void with_threads(int count, const std::function<void()>& work) {
  if (count == 0) count = tbb::info::default_concurrency();
  // An arena takes the floating-point mode of the thread that creates it.
  [[maybe_unused]] const FlushDenormals flush;
  // The arena alone limits this call. TBB's own limit is the whole process's, and the least one
  // that anybody sets holds, so it is only ever raised, and always to the same height.
  std::optional<tbb::global_control> more_than_cores;
  if (count > tbb::info::default_concurrency()) {
    more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, kMaxThreads);
  }
  tbb::task_arena(count).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

int thread_index() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

void parallel_for(int count, const std::function<void(int)>& body) {
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(0, count, body, tbb::simple_partitioner()); });
}

void parallel_blocks(int count, int block, const std::function<void(int, int)>& body) {
  parallel_for((count + block - 1) / block,
               [&](int i) { body(i * block, std::min(count, (i + 1) * block)); });
}

}  // namespace delray
