// The vertical filter makes kGroup rows of the image and stores them turned on their side. For the
// horizontal filter, each pixel's kGroup values are then one short row, so the same code serves
// both.

#include <numeric>

#include "blur/line_filters_lanes.h"
#include "blur/separable_kernels.h"

namespace delray::DELRAY_ISA {
namespace {

// Rows of scratch memory for an axis's running means.
size_t mean_rows(const AxisFilter& filter) {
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
        first.step(input.from(made), [rows = between.from(made)](int x, const Group& means) {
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
  } else if (plan.starts.empty()) {
    const float* weights = filter.weights.data();
    for_each_group([&](int output) { convolve(weights, span, input.from(output), sink); });
  } else {
    for_each_group([&](int output) {
      resample(&plan.starts[output], &plan.weights[output], span, input, sink);
    });
  }
}

// Filters the turned rows, and stores them the right way up.
template <int kChannels>
[[gnu::flatten, gnu::noinline]] void filter_rows(const SeparableJob& job, IndexRange groups,
                                                 float* pixels, std::array<float*, kGroup> rows,
                                                 float* scratch) {
  const Turned<kChannels> turned = {pixels, job.from.channels}, tile = {scratch, job.from.channels};
  const AxisPlan& plan = job.horizontal;
  const int before = plan.filter->before;
  const auto extend = [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      const float* from = turned[before + plan.source[i]];
      for (int x = 0; x < turned.columns(); x += kVectorSize) store(load(from + x), turned[i] + x);
    }
  };
  const IndexRange positions = plan.positions(groups);
  extend(positions.begin, std::min(before, positions.end));
  extend(std::max(before + job.from.width, positions.begin), positions.end);

  const auto keep = [tile](int x, const Group& outputs) {
    unrolled<kGroup>([&](int j) { store(outputs[j], tile[j] + x); });
  };
  const auto emit = [tile, rows, row_size = job.to.row_size()](int group) {
    const int begin = group * tile.columns(), end = std::min(begin + tile.columns(), row_size);
    const float* from = tile.start;
    int x = begin;
    for (; x + kGroup <= end; x += kGroup, from += kGroup * kGroup) {
      for (int y = 0; y < kGroup; y += kVectorSize) {
        Group values;
        unrolled<kGroup>([&](int j) { values[j] = load(from + j * kGroup + y); });
        store_transposed(values, [&](int lane) { return rows[y + lane] + x; });
      }
    }
    for (; x < end; ++x) {
      for (float* row : rows) row[x] = *from++;
    }
  };
  // A box's output never overtakes its input, so two can share the line.
  run_axis(plan, groups, turned, turned, tile[kGroup], turned.columns(), keep, emit);
}

}  // namespace

[[gnu::flatten]] void filter_tile(const SeparableJob& job, int plane, IndexRange across,
                                  IndexRange down, std::unique_ptr<float[]>& scratch) {
  const AxisFilter& vertical = *job.vertical.filter;
  const int channels = job.from.channels, pixel_size = channels * kGroup;
  // An odd number of cache lines keeps rows in different cache sets.
  const int stride = (std::max(job.widest_tile * channels, kGroup) + 15) / 32 * 32 + 16;
  const int between_rows = vertical.twice ? vertical.box_width + 2 * kGroup : 0;

  enum Part { between_part, vertical_part, turned_part, horizontal_part, spare_row, part_count };
  const std::array<size_t, part_count> sizes = {
      size_t(between_rows) * stride, mean_rows(vertical) * stride,
      job.horizontal.source.size() * pixel_size,
      (kGroup + mean_rows(*job.horizontal.filter)) * pixel_size, size_t(job.to.row_size())};
  const size_t total = std::accumulate(sizes.begin(), sizes.end(), size_t(0));
  if (!scratch) scratch = std::make_unique_for_overwrite<float[]>(total + 16);
  std::array<float*, part_count> parts = {
      scratch.get() + -reinterpret_cast<uintptr_t>(scratch.get()) % 64 / sizeof(float)};
  for (int i = 1; i < part_count; ++i) parts[i] = parts[i - 1] + sizes[i - 1];

  const IndexRange inputs = job.horizontal.inputs(across);
  const int first_column = inputs.begin * channels;
  const int columns = std::max((inputs.end - inputs.begin) * channels, kGroup);
  const IndexRange positions = job.vertical.positions(down);
  std::vector<const float*> input(positions.end);
  std::vector<float*> between(vertical.twice ? positions.end : 0);
  for (int i = positions.begin; i < positions.end; ++i) {
    input[i] = job.from.row(plane, job.vertical.source[i]) + first_column;
    if (vertical.twice) between[i] = parts[between_part] + ptrdiff_t(i % between_rows) * stride;
  }

  float* const turned =
      parts[turned_part] + ptrdiff_t(job.horizontal.filter->before + inputs.begin) * pixel_size;
  const auto turn = [turned](int x, Group& outputs) {
    store_transposed(outputs, [&](int lane) { return turned + ptrdiff_t(x + lane) * kGroup; });
  };
  const auto filter_turned = channels == 1   ? filter_rows<1>
                             : channels == 3 ? filter_rows<3>
                                             : filter_rows<0>;
  const auto finish = [&](int group) {
    std::array<float*, kGroup> rows{};
    for (int j = 0; j < kGroup; ++j) {
      const int y = group * kGroup + j;
      rows[j] = y < job.to.height ? job.to.row(plane, y) : parts[spare_row];
    }
    filter_turned(job, across, parts[turned_part], rows, parts[horizontal_part]);
  };
  run_axis(job.vertical, down, Rows<const float>{input.data(), columns},
           Rows<float>{between.data(), columns}, parts[vertical_part], stride, turn, finish);
}

}  // namespace delray::DELRAY_ISA
