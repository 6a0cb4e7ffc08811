// The vertical filter makes kGroup rows of the image at a time. Unless the horizontal filter is a
// plain convolution, it stores them turned on their side: each pixel's kGroup values are then one
// short row, so the same code serves both axes.

#include <numeric>

#include "blur/row_filters_lanes.h"

namespace delray::DELRAY_ISA {
namespace {

// Room for a row that begins anywhere in a cache line. An odd number of lines keeps rows in
// different cache sets.
int padded_row(int floats) { return ((floats / kLineFloats + 2) | 1) * kLineFloats; }

}  // namespace

[[gnu::flatten]] void filter_tile(const SeparableJob& job, int plane, IndexRange across,
                                  IndexRange down, std::unique_ptr<float[]>& scratch) {
  const AxisFilter& vertical = *job.vertical.filter;
  const int channels = job.from.channels, pixel_size = channels * kGroup;
  const int stride = padded_row(job.widest_tile * channels);
  // A convolution's last vector reads past the last position.
  const int line_size = padded_row(int(job.horizontal.source.size()) * channels + kLineFloats);
  const int between_rows = vertical.twice ? vertical.box_width + 2 * kGroup : 0;

  enum Part { between_part, vertical_part, line_part, horizontal_part, spare_row, part_count };
  const std::array<size_t, part_count> sizes = {
      size_t(between_rows) * stride, mean_rows(vertical) * stride, size_t(line_size) * kGroup,
      (kGroup + mean_rows(*job.horizontal.filter)) * pixel_size, size_t(job.to.row_size())};
  const size_t total = std::accumulate(sizes.begin(), sizes.end(), size_t(0));
  if (!scratch) scratch = std::make_unique_for_overwrite<float[]>(total + 16);
  std::array<float*, part_count> parts = {
      scratch.get() + -reinterpret_cast<uintptr_t>(scratch.get()) % 64 / sizeof(float)};
  for (int i = 1; i < part_count; ++i) parts[i] = parts[i - 1] + sizes[i - 1];

  const IndexRange inputs = job.horizontal.inputs(across);
  const int first_column = inputs.begin * channels;
  const int columns = std::max((inputs.end - inputs.begin) * channels, kLineFloats);
  const IndexRange positions = job.vertical.positions(down);
  const int skew = misalignment(job.from.row(plane, 0) + first_column);
  std::vector<const float*> input(positions.end);
  std::vector<float*> between(vertical.twice ? positions.end : 0);
  for (int i = positions.begin; i < positions.end; ++i) {
    input[i] = job.from.row(plane, job.vertical.source[i]) + first_column;
    if (!vertical.twice) continue;
    between[i] = parts[between_part] + skew + ptrdiff_t(i % between_rows) * stride;
  }

  const int first_place = (job.horizontal.filter->before + inputs.begin) * channels;
  const auto rows_of = [&](int group) {
    std::array<float*, kGroup> rows{};
    for (int j = 0; j < kGroup; ++j) {
      const int y = group * kGroup + j;
      rows[j] = y < job.to.height ? job.to.row(plane, y) : parts[spare_row];
    }
    return rows;
  };
  const auto run = [&](const auto& sink, const auto& finish) {
    run_axis(job.vertical, down, Rows<const float>{input.data(), columns, skew},
             Rows<float>{between.data(), columns, skew}, parts[vertical_part], stride, sink,
             finish);
  };

  if (job.horizontal.filter->is_convolution()) {
    // The vertical filter's stores are aligned.
    float* const lines = parts[line_part] + ((skew - first_place) & (kLineFloats - 1));
    const auto keep = [first = lines + first_place, line_size](int x, const Group<WideTag>& sums) {
      unrolled<kGroup>([&](int j) { store(sums[j], first + j * line_size + x); });
    };
    run(keep, [&](int group) {
      const auto rows = rows_of(group);
      const int next = vertical.start((group + 1) * kGroup) + vertical.span - 1;
      for (int j = 0; j < kGroup; ++j) {
        convolve_row(job, across, lines + j * line_size, rows[j], input[next + j] - first_column);
      }
    });
    hwy::FlushStream();
    return;
  }
  const auto turn = [first = parts[line_part] + first_place * kGroup](int x, Group<WideTag>& sums) {
    store_transposed(WideTag(), sums,
                     [&](int lane) { return first + ptrdiff_t(x + lane) * kGroup; });
  };
  const auto filter = channels == 1   ? filter_turned<1>
                      : channels == 3 ? filter_turned<3>
                                      : filter_turned<0>;
  run(turn, [&](int group) {
    filter(job, across, parts[line_part], rows_of(group), parts[horizontal_part]);
  });
}

}  // namespace delray::DELRAY_ISA
