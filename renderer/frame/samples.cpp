#include "frame/samples.h"

#include <algorithm>

#include "core/error.h"

namespace delray {

std::vector<SampleRange> joined(std::vector<SampleRange> ranges,
                                const std::vector<SampleRange>& more) {
  ranges.insert(ranges.end(), more.begin(), more.end());
  std::ranges::sort(ranges, {}, &SampleRange::begin);
  std::vector<SampleRange> result;
  for (const SampleRange& range : ranges) {
    if (result.empty() || result.back().end < range.begin) {
      result.push_back(range);
    } else if (result.back().end == range.begin) {
      result.back().end = range.end;
    } else {
      throw Error("samples {}:{} would be counted twice", range.begin,
                  std::min(range.end, result.back().end));
    }
  }
  return result;
}

std::vector<SampleRange> missing_samples(SampleRange wanted, const std::vector<SampleRange>& have) {
  std::vector<SampleRange> missing;
  for (const SampleRange& range : joined(have)) {
    const int64_t end = std::min(range.begin, wanted.end);
    if (wanted.begin < end) missing.push_back({wanted.begin, end});
    wanted.begin = std::max(wanted.begin, range.end);
  }
  if (wanted.begin < wanted.end) missing.push_back(wanted);
  return missing;
}

int64_t count_samples(const std::vector<SampleRange>& ranges) {
  int64_t count = 0;
  for (const SampleRange& range : ranges) count += range.end - range.begin;
  return count;
}

}  // namespace delray
