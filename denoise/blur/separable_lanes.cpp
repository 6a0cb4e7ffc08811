// One set of filters serves both axes. They run along a line of rows, with the lanes across it. The
// vertical filter makes kGroup rows of the image and stores them turned on their side; for the
// horizontal filter, each pixel's kGroup values are then one short row.

#include <algorithm>

#include "blur/group_lanes.h"
#include "blur/separable_kernels.h"

namespace delray::DELRAY_ISA {
namespace {

// Rows of the image, anywhere in memory.
template <class T>
struct Rows {
  T* const* rows;
  int columns;

  T* operator[](int i) const { return rows[i]; }
  Rows from(int i) const { return {rows + i, columns}; }
  // The last vector of a row overlaps the one before it.
  int column(int x) const { return std::min(x, columns - kVectorSize); }
  // Hardware loses track of so many streams.
  void prefetch(int first, int x) const {
    for (int j = 0; j < kGroup; ++j) __builtin_prefetch(rows[first + j] + x + 64);
  }
};

// The pixels of kGroup rows, turned on their side.
struct Turned {
  float* start;
  int columns;  // kGroup for each channel

  float* operator[](int i) const { return start + ptrdiff_t(i) * columns; }
  Turned from(int i) const { return {(*this)[i], columns}; }
  static int column(int x) { return x; }
  static void prefetch(int /*first*/, int /*x*/) {}
};

template <class Line, class Sink>
DELRAY_INLINE void convolve(const float* weights, int span, Line line, Sink sink) {
  for (int next = 0; next < line.columns; next += kVectorSize) {
    const int x = line.column(next);
    line.prefetch(span - 1, x);
    Group sums;
    for (int j = 0; j < kGroup; ++j) sums[j] = splat(weights[0]) * load(line[j] + x);
    for (int tap = 1; tap < span; ++tap) {
      const Vector weight = splat(weights[tap]);
      const Line rows = line.from(tap);
      for (int j = 0; j < kGroup; ++j) sums[j] = hn::MulAdd(weight, load(rows[j] + x), sums[j]);
    }
    sink(x, sums);
  }
}

template <class Line, class Sink>
DELRAY_INLINE void resample(const int* starts, const float* const* weights, int span, Line line,
                            Sink sink) {
  for (int next = 0; next < line.columns; next += kVectorSize) {
    const int x = line.column(next);
    Group sums;
    sums.fill(splat(0));
    for (int tap = 0; tap < span; ++tap) {
      for (int j = 0; j < kGroup; ++j) {
        sums[j] = hn::MulAdd(splat(weights[j][tap]), load(line[starts[j] + tap] + x), sums[j]);
      }
    }
    sink(x, sums);
  }
}

// A running mean that never subtracts. The windows of a group's outputs share a core of whole
// blocks of kGroup inputs; each adds a suffix of the inputs before the core and a prefix of those
// after it. The blocks' sums wait in a ring, which is turned into suffix sums each time it fills,
// so that the core is one of those plus the sum of the blocks since (van Herk; Gil and Werman).
class RunningMean {
 public:
  static int scratch_rows(int width) { return width / kGroup + 2; }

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
    if (blocks_ == 0) return;
    slot_ = group % blocks_;
    std::fill_n(recent_, stride_, 0.0f);
    const Vector shrink = splat(shrink_);
    for (int block = 0; block < blocks_; ++block) {
      const Line rows = line.from((group + block) * kGroup + tail_);
      float* const oldest = ring_ + slot_ * stride_;
      for (int next = 0; next < line.columns; next += kVectorSize) {
        Vector sum = splat(0);
        rows.prefetch(0, line.column(next));
        for (int j = 0; j < kGroup; ++j) {
          sum = hn::MulAdd(shrink, load(rows[j] + line.column(next)), sum);
        }
        store(sum, oldest + next);
        store(load(recent_ + next) + sum, recent_ + next);
      }
      advance(line.columns);
    }
  }

  // `line` begins at the group's first window.
  template <class Line, class Sink>
  DELRAY_INLINE void step(Line line, Sink sink) {
    const Vector shrink = splat(shrink_), restore = splat(restore_);
    const Line head = line.from(width_);
    const int tail = tail_;
    const bool has_core = blocks_ > 0;
    float* const oldest = ring_ + slot_ * stride_;
    float* const recent = recent_;
    for (int next = 0; next < line.columns; next += kVectorSize) {
      const int x = line.column(next);
      head.prefetch(0, x);
      Group sums;
      Vector prefix = splat(0), suffix = splat(0);
      for (int j = 0; j < kGroup; ++j) {
        sums[j] = prefix;
        prefix = hn::MulAdd(shrink, load(head[j] + x), prefix);
      }
      if (has_core) {
        const Vector since = load(recent + next);
        suffix = load(oldest + next) + since;
        store(prefix, oldest + next);
        store(since + prefix, recent + next);
      }
      for (int i = kGroup - 1; i < tail; ++i)
        suffix = hn::MulAdd(shrink, load(line[i] + x), suffix);
      for (int j = kGroup - 1; j >= 0; --j) {
        if (j < kGroup - 1) suffix = hn::MulAdd(shrink, load(line[j] + x), suffix);
        sums[j] = (sums[j] + suffix) * restore;
      }
      sink(x, sums);
    }
    if (has_core) advance(line.columns);
  }

 private:
  DELRAY_INLINE void advance(int columns) {
    if (++slot_ < blocks_) return;
    slot_ = 0;
    const ptrdiff_t stride = stride_;
    for (float* row = ring_ + (blocks_ - 2) * stride; row >= ring_; row -= stride) {
      for (int x = 0; x < columns; x += kVectorSize) {
        store(load(row + x) + load(row + stride + x), row + x);
      }
    }
    for (int x = 0; x < columns; x += kVectorSize) store(splat(0), recent_ + x);
  }

  int width_, blocks_, tail_;
  // Inputs are scaled by a power of two, which is exact, so that sums cannot overflow.
  float shrink_, restore_;
  ptrdiff_t stride_;
  float* recent_;
  float* ring_;
  int slot_ = 0;
};

// Makes one group of outputs after another. `between` takes what the first of two boxes makes.
template <class Input, class Between>
class AxisRunner {
 public:
  static int scratch_rows(const AxisFilter& filter) {
    return (filter.twice ? 2 : 1) * RunningMean::scratch_rows(filter.box_width);
  }

  AxisRunner(const AxisPlan& plan, Input input, Between between, float* scratch, int stride)
      : plan_(plan),
        filter_(*plan.filter),
        input_(input),
        between_(between),
        first_(std::max(filter_.box_width, kGroup - 1), scratch, stride),
        second_(std::max(filter_.box_width, kGroup - 1),
                scratch + (filter_.twice
                               ? ptrdiff_t(stride) * RunningMean::scratch_rows(filter_.box_width)
                               : 0),
                stride) {}

  // Calls sink(group, column, outputs) across the line, then finish(group), for each group.
  template <class Sink, class Finish>
  void run(int begin, int end, Sink sink, Finish finish) {
    const Input input = input_;
    const auto for_each_group = [&](auto step) {
      for (int group = begin; group < end; ++group) {
        step(group, group * kGroup);
        finish(group);
      }
    };
    if (filter_.twice) {
      const Between between = between_;
      int made = begin;
      const auto make_until = [&](int position) {
        for (; made * kGroup < position; ++made) {
          first_.step(input.from(made * kGroup),
                      [rows = between.from(made * kGroup)](int x, const Group& means) {
                        for (int j = 0; j < kGroup; ++j) store(means[j], rows[j] + x);
                      });
        }
      };
      first_.start(input, begin);
      for_each_group([&](int group, int first) {
        make_until(first + filter_.box_width + kGroup);
        if (group == begin) second_.start(between, begin);
        second_.step(between.from(first), sink);
      });
    } else if (filter_.box_width > 0) {
      first_.start(input, begin);
      for_each_group([&](int, int first) { first_.step(input.from(first), sink); });
    } else if (plan_.starts.empty()) {
      for_each_group([&, weights = filter_.weights.data(), span = filter_.span](int, int first) {
        convolve(weights, span, input.from(first), sink);
      });
    } else {
      for_each_group([&](int, int first) {
        resample(&plan_.starts[first], &plan_.weights[first], filter_.span, input, sink);
      });
    }
  }

 private:
  const AxisPlan& plan_;
  const AxisFilter& filter_;
  Input input_;
  Between between_;
  RunningMean first_, second_;
};

using VerticalRunner = AxisRunner<Rows<const float>, Rows<float>>;
using HorizontalRunner = AxisRunner<Turned, Turned>;

// Filters the turned rows, and stores them the right way up.
[[gnu::flatten, gnu::noinline]] void filter_rows(const SeparableJob& job, Turned turned,
                                                 std::array<float*, kGroup> rows, float* scratch) {
  const AxisPlan& plan = job.horizontal;
  const int before = plan.filter->before;
  const auto extend = [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      const float* from = turned[before + plan.source[i]];
      for (int x = 0; x < turned.columns; x += kVectorSize) store(load(from + x), turned[i] + x);
    }
  };
  extend(0, before);
  extend(before + job.from.width, int(plan.source.size()));

  const Turned tile = {scratch, turned.columns};
  const int row_size = job.to.row_size();
  const auto keep = [tile](int x, const Group& outputs) {
    for (int j = 0; j < kGroup; ++j) store(outputs[j], tile[j] + x);
  };
  const auto emit = [tile, rows, row_size](int group) {
    const int begin = group * tile.columns, end = std::min(begin + tile.columns, row_size);
    const float* from = tile.start;
    int x = begin;
    for (; x + kGroup <= end; x += kGroup, from += kGroup * kGroup) {
      for (int y = 0; y < kGroup; y += kVectorSize) {
        Group values;
        for (int j = 0; j < kGroup; ++j) values[j] = load(from + j * kGroup + y);
        store_transposed(values, [&](int lane) { return rows[y + lane] + x; });
      }
    }
    for (; x < end; ++x) {
      for (float* row : rows) row[x] = *from++;
    }
  };
  // A box's output never overtakes its input, so two can share the line.
  HorizontalRunner(plan, turned, turned, tile[kGroup], turned.columns)
      .run(0, plan.groups, keep, emit);
}

}  // namespace

[[gnu::flatten]] void filter_band(const SeparableJob& job, int plane, int begin, int end,
                                  Image& scratch) {
  const AxisFilter& vertical = *job.vertical.filter;
  const int columns = std::max(job.from.row_size(), kGroup);
  // An odd number of cache lines keeps rows in different cache sets.
  const int stride = (columns + 15) / 32 * 32 + 16;
  const int between_rows = vertical.twice ? vertical.box_width + 2 * kGroup : 0;
  const int pixel_size = job.from.channels * kGroup;

  const size_t turned_size = (job.horizontal.source.size() * pixel_size + 15) / 16 * 16;
  const size_t between_size = size_t(between_rows) * stride;
  const size_t vertical_size = size_t(VerticalRunner::scratch_rows(vertical)) * stride;
  const size_t horizontal_size =
      size_t(kGroup + HorizontalRunner::scratch_rows(*job.horizontal.filter)) * pixel_size;
  if (scratch.empty()) {
    const size_t size = turned_size + between_size + vertical_size + horizontal_size;
    scratch = Image(1024, int((size + job.to.row_size()) / 1024 + 1), 1);
  }
  const Turned turned = {scratch.row(0, 0), pixel_size};
  float* const between_scratch = turned.start + turned_size;
  float* const vertical_scratch = between_scratch + between_size;
  float* const horizontal_scratch = vertical_scratch + vertical_size;
  float* const discarded_row = horizontal_scratch + horizontal_size;

  const std::vector<int>& source = job.vertical.source;
  std::vector<const float*> input(source.size());
  std::vector<float*> between(vertical.twice ? source.size() : 0);
  const int last =
      std::min(vertical.start(end * kGroup) + vertical.span + 2 * kGroup, int(source.size()));
  for (int i = vertical.start(begin * kGroup); i < last; ++i) {
    input[i] = job.from.row(plane, source[i]);
    if (vertical.twice) between[i] = between_scratch + ptrdiff_t(i % between_rows) * stride;
  }

  const auto turn = [inside = turned[job.horizontal.filter->before]](int x, const Group& outputs) {
    store_transposed(outputs, [&](int lane) { return inside + (x + lane) * kGroup; });
  };
  const auto finish = [&](int group) {
    std::array<float*, kGroup> rows{};
    for (int j = 0; j < kGroup; ++j) {
      const int y = group * kGroup + j;
      rows[j] = y < job.to.height ? job.to.row(plane, y) : discarded_row;
    }
    filter_rows(job, turned, rows, horizontal_scratch);
  };
  VerticalRunner(job.vertical, {input.data(), columns}, {between.data(), columns}, vertical_scratch,
                 stride)
      .run(begin, end, turn, finish);
}

}  // namespace delray::DELRAY_ISA
