#include "blur/separable.h"

#include <algorithm>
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
  const int padded = plan.groups * kGroup;
  // Each of two boxes works up to a group ahead of the outputs asked for.
  plan.source.resize(std::max(filter.start(padded) + filter.span, filter.before + inputs) +
                     2 * kGroup);
  for (int i = 0; i < int(plan.source.size()); ++i) {
    plan.source[i] = resolve_edge(i - filter.before, inputs, edges);
  }
  if (filter.down != filter.up) {
    for (int i = 0; i < padded; ++i) {
      plan.starts.push_back(filter.start(i));
      plan.weights.push_back(&filter.weights[size_t(i % filter.up) * filter.span]);
    }
  }
  return plan;
}

// A band starts by summing a whole window of rows, so it should be several windows tall, as long
// as that leaves the threads equal shares. Results don't depend on where bands begin.
int bands_per_plane(const AxisPlan& vertical, int planes) {
  const int threads = thread_count();
  const int window_groups = vertical.filter->span / (vertical.filter->down * kGroup) + 1;
  const int rounds = std::clamp(vertical.groups / (threads * 8 * window_groups), 1, 8 / planes + 1);
  return std::clamp(4 * vertical.groups / window_groups, 1,
                    std::min(threads * rounds, vertical.groups));
}

}  // namespace

void filter_separably(const Pixels<const float>& from, const Pixels<float>& to,
                      const AxisFilter& horizontal, const AxisFilter& vertical, Edges edges) {
  SeparableJob job = {from, to, plan_axis(horizontal, from.width, to.width, edges),
                      plan_axis(vertical, from.height, to.height, edges)};
  std::optional<PixelBuffer> padded;
  if (from.row_size() < kGroup) {
    copy_pixels(from, padded.emplace(from).pixels());
    job.from = padded->pixels();
  }
  const int groups = job.vertical.groups;
  const int bands = bands_per_plane(job.vertical, from.planes);
  std::vector<Image> scratch(thread_count());
  parallel_for(from.planes * bands, [&](int task) {
    const int band = task % bands;
    DELRAY_DISPATCH(filter_band)
    (job, task / bands, groups * band / bands, groups * (band + 1) / bands,
     scratch[thread_index()]);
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
