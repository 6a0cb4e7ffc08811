#include "blur/separable.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "blur/separable_kernels.h"
#include "core/threads.h"

namespace delray {
namespace {

int resolve_edge(int index, int size, Edges edges) {
  if (index >= 0 && index < size) return index;
  if (edges == Edges::clamp) return std::clamp(index, 0, size - 1);
  const int period = edges == Edges::wrap ? size : 2 * size;
  const int phase = (index % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

AxisPlan plan_axis(const AxisFilter& filter, int inputs, int outputs, Edges edges) {
  AxisPlan plan;
  plan.filter = &filter;
  plan.groups = (outputs + kGroup - 1) / kGroup;
  plan.source.resize(
      std::max(plan.positions({0, plan.groups}).end, filter.before + inputs + kLineFloats));
  for (int i = 0; i < int(plan.source.size()); ++i) {
    plan.source[i] = resolve_edge(i - filter.before, inputs, edges);
  }
  if (filter.down != filter.up) {
    for (int i = 0; i < plan.groups * kGroup; ++i) {
      plan.starts.push_back(filter.start(i));
      plan.weights.push_back(&filter.weights[size_t(i % filter.up) * filter.span]);
    }
  }
  return plan;
}

// Strips keep a group of rows in the core's own cache. Each also filters a window of columns past
// its sides, so it should be several windows wide; with wrapped edges that could be the whole row.
int strip_count(const SeparableJob& job, Edges edges) {
  // A convolution streams best through whole rows, as long as its window of them stays in cache.
  constexpr int kStripFloats = 4096, kWindowFloats = 384 << 10;
  const AxisFilter& across = *job.horizontal.filter;
  const int window_rows = job.vertical.filter->span + 2 * kGroup;
  const int floats =
      std::max(kStripFloats, across.is_convolution() ? kWindowFloats / window_rows : 0);
  const int width = std::max(floats / job.from.channels, 5 * across.span);
  if (edges == Edges::wrap) return 1;
  return std::min((job.from.width + width - 1) / width, job.horizontal.groups);
}

// A band starts by summing a whole window of rows, so it should be several windows tall, as long
// as that leaves the threads equal work.
int band_count(const AxisPlan& vertical, int strips) {
  const int even = thread_count() / std::gcd(thread_count(), strips);
  const int window_groups = vertical.filter->span / (vertical.filter->down * kGroup) + 1;
  const int rounds = std::clamp(vertical.groups / (even * 16 * window_groups), 1, 8 / strips + 1);
  return std::clamp(4 * vertical.groups / window_groups, 1,
                    std::min(even * rounds, vertical.groups));
}

IndexRange part_of(int groups, int index, int count) {
  return {groups * index / count, groups * (index + 1) / count};
}

}  // namespace

AxisFilter normalized_filter(int before, int span, const std::function<double(int)>& weight) {
  double sum = 0;
  for (int i = 0; i < span; ++i) sum += weight(i);
  AxisFilter filter;
  filter.before = before;
  filter.span = span;
  for (int i = 0; i < span; ++i) filter.weights.push_back(float(weight(i) / sum));
  return filter;
}

IndexRange AxisPlan::positions(IndexRange outputs) const {
  // Each of two boxes works up to a group ahead of the outputs asked for.
  return {filter->start(outputs.begin * kGroup),
          filter->start(outputs.end * kGroup) + filter->span + 2 * kGroup};
}

IndexRange AxisPlan::inputs(IndexRange outputs) const {
  const IndexRange read = positions(outputs);
  const auto ends = std::minmax_element(source.begin() + read.begin, source.begin() + read.end);
  // Reaching back keeps a whole vector inside the row.
  return {std::max(0, std::min(*ends.first, *ends.second + 1 - kLineFloats)), *ends.second + 1};
}

void filter_separably(const Pixels<const float>& from, const Pixels<float>& to,
                      const AxisFilter& horizontal, const AxisFilter& vertical, Edges edges) {
  SeparableJob job = {from, to, plan_axis(horizontal, from.width, to.width, edges),
                      plan_axis(vertical, from.height, to.height, edges)};
  constexpr int64_t kMostCachedFloats = 4 << 20;
  job.past_cache = int64_t(to.row_size()) * to.height * to.planes > kMostCachedFloats;
  std::optional<PixelBuffer> padded;
  if (from.row_size() < kLineFloats) {
    copy_pixels(from, padded.emplace(from).pixels());
    job.from = padded->pixels();
  }
  // Results don't depend on where tiles begin.
  const int strips = strip_count(job, edges);
  const int bands = band_count(job.vertical, strips * from.planes);
  for (int strip = 0; strip < strips; ++strip) {
    const IndexRange inputs = job.horizontal.inputs(part_of(job.horizontal.groups, strip, strips));
    job.widest_tile = std::max(job.widest_tile, inputs.end - inputs.begin);
  }
  std::vector<std::unique_ptr<float[]>> scratch(thread_count());
  const auto filter = DELRAY_DISPATCH(filter_tile);
  parallel_for(from.planes * bands * strips, [&](int task) {
    filter(job, task / strips / bands, part_of(job.horizontal.groups, task % strips, strips),
           part_of(job.vertical.groups, task / strips % bands, bands), scratch[thread_index()]);
  });
}

void copy_pixels(const Pixels<const float>& from, const Pixels<float>& to) {
  parallel_blocks(from.height, 32, [&](int begin, int end) {
    for (int plane = 0; plane < from.planes; ++plane) {
      for (int y = begin; y < end; ++y) {
        std::copy_n(from.row(plane, y), from.row_size(), to.row(plane, y));
      }
    }
  });
}

}  // namespace delray
