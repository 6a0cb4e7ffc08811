#pragma once

// Sets of sample indices.

#include <cstdint>
#include <vector>

namespace delray {

// Sample indices are 32-bit numbers.
inline constexpr int64_t kMaxSamples = int64_t(1) << 32;

// Sample indices from `begin` up to but not including `end`.
struct SampleRange {
  int64_t begin = 0, end = 0;

  bool operator==(const SampleRange&) const = default;
};

// In order, with neighbours joined. Throws if any overlap.
std::vector<SampleRange> joined(std::vector<SampleRange> ranges,
                                const std::vector<SampleRange>& more = {});

// The parts of `wanted` that no range of `have` covers, in order.
std::vector<SampleRange> missing_samples(SampleRange wanted, const std::vector<SampleRange>& have);

int64_t count_samples(const std::vector<SampleRange>& ranges);

}  // namespace delray
