#pragma once

#include <functional>
#include <vector>

namespace delray {

inline constexpr int kMaxThreads = 4096;

// Runs `work` with `count` threads for the loops inside it (0: one per core), with denormal floats
// flushed to zero. Other calls, and the host's own use of TBB, keep their threads.
void with_threads(int count, const std::function<void()>& work);

int thread_count();
// Below thread_count(), and distinct between bodies that run at the same time.
int thread_index();

// Calls body(i) for each i in [0, count), as a task of its own. A thread that waits here takes no
// outer task meanwhile, so per-thread scratch survives nesting.
void parallel_for(int count, const std::function<void(int)>& body);

// Calls body(begin, end) on consecutive blocks of `block` items. The blocks don't depend on the
// thread count, so sums taken per block and added in order are repeatable.
void parallel_blocks(int count, int block, const std::function<void(int, int)>& body);

// The same for a body that returns something. Gives the blocks' results in order.
template <class Body>
auto map_blocks(int count, int block, const Body& body) {
  std::vector<decltype(body(0, 0))> results((size_t(count) + block - 1) / block);
  parallel_blocks(count, block,
                  [&](int begin, int end) { results[begin / block] = body(begin, end); });
  return results;
}

}  // namespace delray
