#pragma once

// Filters that run along a line of rows, with the lanes across the rows. Each call makes one group
// of outputs, and hands them to sink(column, group) a vector's width at a time.

#include <algorithm>

#include "blur/group_lanes.h"
#include "blur/separable_kernels.h"

namespace delray::DELRAY_ISA {

// Rows of the image, anywhere in memory.
template <class T>
struct Rows {
  using D = WideTag;
  static constexpr int kStep = kLanes;

  T* const* rows;
  int size;
  int skew;  // how far into a vector of memory the input's rows begin

  int columns() const { return size + skew; }
  T* operator[](int i) const { return rows[i]; }
  Rows from(int i) const { return {rows + i, size, skew}; }
  // The first and last vectors of a row overlap their neighbours, so that the rest are aligned.
  int column(int x) const { return std::clamp(x - skew, 0, size - kStep); }
  // Hardware loses track of so many streams.
  void prefetch(int first, int x) const {
    for (int j = 0; j < kGroup; ++j) __builtin_prefetch(rows[first + j] + x + 64);
  }
};

// The pixels of kGroup rows, turned on their side. kChannels is 0 if known only at run time.
template <int kChannels>
struct Turned {
  using D = NarrowTag;
  static constexpr int kStep = kNarrowLanes;

  float* start;
  int channels;

  int columns() const { return kGroup * (kChannels > 0 ? kChannels : channels); }
  float* operator[](int i) const { return start + ptrdiff_t(i) * columns(); }
  Turned from(int i) const { return {(*this)[i], channels}; }
  static int column(int x) { return x; }
  static void prefetch(int /*first*/, int /*x*/) {}
};

// Each input is loaded once for all the outputs that it reaches.
template <int kTaps, class Line>
DELRAY_INLINE void add_taps(const float* weights, Line line, int x, Group<typename Line::D>& sums) {
  const typename Line::D d;
  std::array<hn::Vec<typename Line::D>, kTaps> weight;
  for (int tap = 0; tap < kTaps; ++tap) weight[tap] = hn::Set(d, weights[tap]);
#pragma GCC unroll 16
  for (int i = 0; i < kGroup + kTaps - 1; ++i) {
    const auto input = hn::LoadU(d, line[i] + x);
    for (int tap = 0; tap < kTaps; ++tap) {
      const int j = i - tap;
      if (j >= 0 && j < kGroup) sums[j] = hn::MulAdd(weight[tap], input, sums[j]);
    }
  }
}

// The span is odd.
template <class Line, class Sink>
DELRAY_INLINE void convolve(const float* weights, int span, Line line, Sink sink) {
  const typename Line::D d;
  for (int next = 0; next < line.columns(); next += Line::kStep) {
    const int x = line.column(next);
    line.prefetch(span - 1, x);
    Group<typename Line::D> sums;
    unrolled<kGroup>([&](int j) { sums[j] = hn::Set(d, 0); });
    int tap = span % 4;
    if (tap == 3) {
      add_taps<3>(weights, line, x, sums);
    } else {
      add_taps<1>(weights, line, x, sums);
    }
    for (; tap < span; tap += 4) add_taps<4>(weights + tap, line.from(tap), x, sums);
    sink(x, sums);
  }
}

template <class Line, class Sink>
DELRAY_INLINE void resample(const int* starts, const float* const* weights, int span, Line line,
                            Sink sink) {
  const typename Line::D d;
  for (int next = 0; next < line.columns(); next += Line::kStep) {
    const int x = line.column(next);
    Group<typename Line::D> sums;
    unrolled<kGroup>([&](int j) { sums[j] = hn::Set(d, 0); });
    for (int tap = 0; tap < span; ++tap) {
      for (int j = 0; j < kGroup; ++j) {
        sums[j] = hn::MulAdd(hn::Set(d, weights[j][tap]), hn::LoadU(d, line[starts[j] + tap] + x),
                             sums[j]);
      }
    }
    sink(x, sums);
  }
}

// Adding in pairs halves the chain of additions that wait for each other.
template <class Input, class V>
DELRAY_INLINE std::array<V, kGroup> running_sums(Input input, V scale) {
  std::array<V, kGroup> sums;
  unrolled<kGroup / 2>([&](int pair) {
    const int j = 2 * pair;
    const auto first = scale * input(j);
    const auto both = hn::MulAdd(scale, input(j + 1), first);
    sums[j] = j == 0 ? first : sums[j - 1] + first;
    sums[j + 1] = j == 0 ? both : sums[j - 1] + both;
  });
  return sums;
}

// A running mean that never subtracts. The windows of a group's outputs share a core of whole
// blocks of kGroup inputs; each adds a suffix of the inputs before the core and a prefix of those
// after it. The blocks' sums wait in a ring, which is turned into suffix sums each time it fills,
// so that the core is one of those plus the sum of the blocks since (van Herk; Gil and Werman).
class RunningMean {
 public:
  static int scratch_rows(int width) { return width / kGroup + 1; }

  RunningMean(int width, float* scratch, int stride)
      : width_(width),
        blocks_((width - kGroup + 1) / kGroup),
        tail_(width - blocks_ * kGroup),
        shrink_(1.0f / float(std::bit_ceil(unsigned(width)))),
        restore_(float(std::bit_ceil(unsigned(width))) / float(width)),
        stride_(stride),
        recent_(scratch),
        ring_(scratch + stride) {}

  // A block's place in the ring depends on its position alone, and so does the rounding.
  template <class Line>
  void start(Line line, int group) {
    const typename Line::D d;
    if (blocks_ == 0) return;
    slot_ = group % blocks_;
    std::fill_n(recent_, stride_, 0.0f);
    const auto shrink = hn::Set(d, shrink_);
    for (int block = 0; block < blocks_; ++block) {
      const Line rows = line.from((group + block) * kGroup + tail_);
      float* const oldest = ring_ + slot_ * stride_;
      for (int next = 0; next < line.columns(); next += Line::kStep) {
        const int x = line.column(next);
        rows.prefetch(0, x);
        // In the order of step, so that it rounds alike.
        const auto sum =
            running_sums([&](int j) { return hn::LoadU(d, rows[j] + x); }, shrink).back();
        store(sum, oldest + next);
        store(hn::LoadU(d, recent_ + next) + sum, recent_ + next);
      }
      advance(line);
    }
  }

  // `line` begins at the group's first window.
  template <class Line, class Sink>
  DELRAY_INLINE void step(Line line, Sink sink) {
    const typename Line::D d;
    const auto shrink = hn::Set(d, shrink_), restore = hn::Set(d, restore_);
    const Line head = line.from(width_);
    const int tail = tail_;
    const bool has_core = blocks_ > 0;
    float* const oldest = ring_ + slot_ * stride_;
    float* const recent = recent_;
    for (int next = 0; next < line.columns(); next += Line::kStep) {
      const int x = line.column(next);
      head.prefetch(0, x);
      const auto prefix = running_sums([&](int j) { return hn::LoadU(d, head[j] + x); }, shrink);
      auto core = hn::Set(d, 0);
      if (has_core) {
        const auto since = hn::LoadU(d, recent + next);
        core = hn::LoadU(d, oldest + next) + since;
        store(prefix[kGroup - 1], oldest + next);
        store(since + prefix[kGroup - 1], recent + next);
      }
      for (int i = kGroup - 1; i < tail; ++i)
        core = hn::MulAdd(shrink, hn::LoadU(d, line[i] + x), core);
      core = core * restore;
      const auto suffix = running_sums(
          [&](int j) { return hn::LoadU(d, line[std::max(0, kGroup - 2 - j)] + x); }, shrink);
      Group<typename Line::D> sums;
      unrolled<kGroup>([&](int j) {
        const auto ends = j == 0            ? suffix[kGroup - 2]
                          : j == kGroup - 1 ? prefix[kGroup - 2]
                                            : prefix[j - 1] + suffix[kGroup - 2 - j];
        sums[j] = hn::MulAdd(ends, restore, core);
      });
      sink(x, sums);
    }
    if (has_core) advance(line);
  }

 private:
  template <class Line>
  DELRAY_INLINE void advance(Line line) {
    const typename Line::D d;
    const int columns = line.columns();
    if (++slot_ < blocks_) return;
    slot_ = 0;
    const ptrdiff_t stride = stride_;
    for (int block = blocks_ - 2; block >= 0; --block) {
      float* const row = ring_ + block * stride;
      for (int x = 0; x < columns; x += Line::kStep) {
        store(hn::LoadU(d, row + x) + hn::LoadU(d, row + stride + x), row + x);
      }
    }
    for (int x = 0; x < columns; x += Line::kStep) store(hn::Set(d, 0), recent_ + x);
  }

  int width_, blocks_, tail_;
  // Inputs are scaled by a power of two, which is exact, so that sums cannot overflow.
  float shrink_, restore_;
  ptrdiff_t stride_;
  float* recent_;
  float* ring_;
  int slot_ = 0;
};

// Rows of scratch memory for an axis's running means.
inline size_t mean_rows(const AxisFilter& filter) {
  return size_t(filter.twice ? 2 : 1) * RunningMean::scratch_rows(filter.box_width);
}

// Makes the groups of `range` in turn, and calls finish(group) after each. `between` takes what the
// first of two boxes makes.
template <class Input, class Between, class Sink, class Finish>
void run_axis(const AxisPlan& plan, IndexRange range, Input input, Between between, float* scratch,
              int stride, Sink sink, Finish finish) {
  const AxisFilter& filter = *plan.filter;
  const int width = filter.box_width, span = filter.span;
  const auto for_each_group = [&](auto step) {
    for (int group = range.begin; group < range.end; ++group) {
      step(group * kGroup);
      finish(group);
    }
  };
  if (filter.twice) {
    RunningMean first(width, scratch, stride);
    RunningMean second(width, scratch + mean_rows(filter) / 2 * stride, stride);
    first.start(input, range.begin);
    int made = range.begin * kGroup;
    for_each_group([&](int output) {
      for (; made < output + width + kGroup; made += kGroup) {
        first.step(input.from(made), [rows = between.from(made)](int x, const auto& means) {
          unrolled<kGroup>([&](int j) { store(means[j], rows[j] + x); });
        });
      }
      if (output == range.begin * kGroup) second.start(between, range.begin);
      second.step(between.from(output), sink);
    });
  } else if (width > 0) {
    RunningMean mean(width, scratch, stride);
    mean.start(input, range.begin);
    for_each_group([&](int output) { mean.step(input.from(output), sink); });
  } else if (filter.is_convolution()) {
    const float* weights = filter.weights.data();
    for_each_group([&](int output) { convolve(weights, span, input.from(output), sink); });
  } else {
    for_each_group([&](int output) {
      resample(&plan.starts[output], &plan.weights[output], span, input, sink);
    });
  }
}

}  // namespace delray::DELRAY_ISA
