#include "core/memory.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

#include "core/threads.h"

namespace delray {

void ask_for_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t(2) << 20U;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

void fault_in(void* start, size_t bytes) {
  constexpr size_t kPage = 4096, kBlock = size_t(8) << 20U;
  if (bytes < 2 * kBlock) return;
  parallel_for(int(bytes / kBlock), [&](int block) {
    auto* first = static_cast<volatile char*>(start) + block * kBlock;
    for (size_t at = 0; at < kBlock; at += kPage) first[at] = 0;
  });
}

ZeroedBlock::ZeroedBlock(size_t bytes) {
  constexpr size_t kAlignment = 64;
  size_t space = bytes + kAlignment;
  memory_.reset(std::calloc(space, 1));
  start_ = memory_.get();
  if (start_ == nullptr) throw std::bad_alloc();
  ask_for_huge_pages(std::align(kAlignment, bytes, start_, space), bytes);
}

void ZeroedBlock::Free::operator()(void* memory) const { std::free(memory); }

}  // namespace delray
