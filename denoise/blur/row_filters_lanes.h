#pragma once

// The horizontal filter, on the kGroup rows that the vertical one has just made.

#include <hwy/cache_control.h>

#include "blur/line_filters_lanes.h"
#include "blur/separable_kernels.h"

namespace delray::DELRAY_ISA {

// How far into a vector of memory an address lies.
inline int misalignment(const float* address) {
  return int(reinterpret_cast<uintptr_t>(address) / sizeof(float) % kLanes);
}

// Fills the positions that lie outside the image. A pixel takes `size` floats of `line`.
DELRAY_INLINE void extend_edges(const SeparableJob& job, IndexRange positions, float* line,
                                int size) {
  const int before = job.horizontal.filter->before;
  const auto extend = [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      const float* from = line + ptrdiff_t(before + job.horizontal.source[i]) * size;
      for (int c = 0; c < size; ++c) line[ptrdiff_t(i) * size + c] = from[c];
    }
  };
  extend(positions.begin, std::min(before, positions.end));
  extend(std::max(before + job.from.width, positions.begin), positions.end);
}

template <int kCount>
DELRAY_INLINE std::array<Float, kCount> weighted_sums(const AxisFilter& filter, const float* from,
                                                      int step) {
  const float* weight = filter.weights.data();
  std::array<Float, kCount> sums;
  unrolled<kCount>([&](int i) { sums[i] = *weight * Float::load(from + i * kLanes); });
  for (const float* const last = weight + filter.span - 1; weight != last;) {
    const Float factor = *++weight;
    from += step;
    unrolled<kCount>([&](int i) {
      sums[i] = hn::MulAdd(factor.raw, Float::load(from + i * kLanes).raw, sums[i].raw);
    });
  }
  return sums;
}

// A plain convolution needs no turning: its taps are the row itself, shifted by whole pixels.
// Meanwhile it fetches a row that the vertical filter reads next, so that memory and arithmetic are
// busy at the same time.
inline void convolve_row(const SeparableJob& job, IndexRange groups, float* line, float* to,
                         const float* upcoming) {
  constexpr int kVectors = 8, kBlock = kVectors * kLanes;
  const AxisFilter& filter = *job.horizontal.filter;
  const int channels = job.from.channels;
  const int end = std::min(groups.end * kGroup, job.to.width) * channels;
  int x = groups.begin * kGroup * channels;
  extend_edges(job, job.horizontal.positions(groups), line, channels);

  const auto store_part = [&](int count) {
    const auto values = weighted_sums<1>(filter, line + x, channels)[0].values();
    std::copy_n(values.begin(), count, to + x);
    x += count;
  };
  store_part(std::min((kLanes - misalignment(to + x)) % kLanes, end - x));
  const bool past_cache = job.past_cache;
  const auto store_whole = [&](const auto& sums) {
    unrolled<std::tuple_size_v<std::decay_t<decltype(sums)>>>([&](int i) {
      if (i * kLanes % kLineFloats == 0) __builtin_prefetch(upcoming + x, 0, 2);
      if (past_cache) {
        hn::Stream(sums[i].raw, WideTag(), to + x);
      } else {
        sums[i].store(to + x);
      }
      x += kLanes;
    });
  };
  while (x + kBlock <= end) store_whole(weighted_sums<kVectors>(filter, line + x, channels));
  while (x + kLanes <= end) store_whole(weighted_sums<1>(filter, line + x, channels));
  store_part(end - x);
}

// Filters the turned rows, and stores them the right way up.
template <int kChannels>
[[gnu::flatten, gnu::noinline]] void filter_turned(const SeparableJob& job, IndexRange groups,
                                                   float* pixels, std::array<float*, kGroup> rows,
                                                   float* scratch) {
  const Turned<kChannels> turned = {pixels, job.from.channels}, tile = {scratch, job.from.channels};
  extend_edges(job, job.horizontal.positions(groups), pixels, turned.columns());

  const auto keep = [tile](int x, const Group<NarrowTag>& outputs) {
    unrolled<kGroup>([&](int j) { store(outputs[j], tile[j] + x); });
  };
  const auto emit = [tile, rows, row_size = job.to.row_size()](int group) {
    const int begin = group * tile.columns(), end = std::min(begin + tile.columns(), row_size);
    const float* from = tile.start;
    int x = begin;
    for (; x + kGroup <= end; x += kGroup, from += kGroup * kGroup) {
      for (int y = 0; y < kGroup; y += kNarrowLanes) {
        Group<NarrowTag> values;
        unrolled<kGroup>([&](int j) { values[j] = hn::LoadU(NarrowTag(), from + j * kGroup + y); });
        store_transposed(NarrowTag(), values, [&](int lane) { return rows[y + lane] + x; });
      }
    }
    for (; x < end; ++x) {
      for (float* row : rows) row[x] = *from++;
    }
  };
  // A box's output never overtakes its input, so two can share the line.
  run_axis(job.horizontal, groups, turned, turned, tile[kGroup], turned.columns(), keep, emit);
}

}  // namespace delray::DELRAY_ISA
