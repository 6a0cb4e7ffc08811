#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace delray {

// In 2 MiB pages a large block is first touched several times faster, and random reads of it miss
// the translation cache less. Call this before touching it.
void ask_for_huge_pages(void* start, size_t bytes);

// Zeroed memory on a 64-byte boundary. Its pages are left untouched, so that the threads that fill
// it share the page faults.
class ZeroedBlock {
 public:
  ZeroedBlock() = default;
  explicit ZeroedBlock(size_t bytes);

  template <class T>
  T* as() const {
    return static_cast<T*>(start_);
  }

 private:
  struct Free {
    void operator()(void* memory) const;
  };

  std::unique_ptr<void, Free> memory_;
  void* start_ = nullptr;
};

// Has all threads share the first touch of a large block that one of them is about to fill.
void fault_in(void* start, size_t bytes);

template <class T>
std::vector<T> vector_in_huge_pages(size_t size) {
  std::vector<T> values;
  values.reserve(size);
  ask_for_huge_pages(values.data(), size * sizeof(T));
  fault_in(values.data(), size * sizeof(T));
  values.resize(size);
  return values;
}

}  // namespace delray
