#include "shading/cells.h"

#include <numbers>

#include "core/threads.h"
#include "shading/cdf.h"

namespace delray {
namespace {

constexpr int kRowsInTask = 32;

// `corner` gives the moments of a cell of a grid twice as fine.
template <class Corner>
Cells cells_from(Chart chart, int width, int height, Corner corner) {
  Cells cells{chart, width, height};
  parallel_blocks(height, kRowsInTask, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < width; ++x) {
        Vec2f& moments = cells.moments[size_t(y) * width + x];
        for (int i = 0; i < 4; ++i) {
          const Vec2f part = corner(2 * x + i % 2, 2 * y + i / 2);
          moments = {moments.x + part.x / 4, moments.y + part.y / 4};
        }
      }
    }
  });
  return cells;
}

template <class Value>
double mean_over(const Cells& cells, Value value) {
  double sum = 0;
  for (int y = 0; y < cells.height; ++y) {
    double row = 0;
    for (int x = 0; x < cells.width; ++x) row += value(cells.at(x, y));
    sum += row * cells.area(y);
  }
  return sum;
}

// In proportion to the mean square of an estimate of the light's power that samples these cells.
double noise_of(const Cells& cells) {
  return mean_over(cells, [](Vec2f cell) { return cell.x > 0 ? cell.y / cell.x : 0; });
}

}  // namespace

double Cells::area(int y) const {
  using std::numbers::pi;
  const double low = double(y) / height, high = double(y + 1) / height;
  const double band = chart == Chart::flat   ? high - low
                      : chart == Chart::disk ? high * high - low * low
                                             : (std::cos(pi * low) - std::cos(pi * high)) / 2;
  return band / width;
}

Cells survey_cells(Chart chart, Vec2<int> size, int least,
                   const std::function<float(Vec2f)>& brightness) {
  Cells cells = cells_from(chart, size.x, size.y, [&](int x, int y) {
    const float value =
        brightness({(float(x) + 0.5f) / float(2 * size.x), (float(y) + 0.5f) / float(2 * size.y)});
    return Vec2f{value, value * value};
  });
  const double allowed = 1.03 * noise_of(cells);
  while (std::min(cells.width, cells.height) > least) {
    Cells coarser = cells_from(chart, cells.width / 2, cells.height / 2,
                               [&](int x, int y) { return cells.at(x, y); });
    if (noise_of(coarser) > allowed) break;
    cells = std::move(coarser);
  }
  return cells;
}

Vec2<double> moments_of(const Cells& cells) {
  return {mean_over(cells, [](Vec2f cell) { return cell.x; }),
          mean_over(cells, [](Vec2f cell) { return cell.y; })};
}

void tabulate(const Cells& cells, float* rows, float* columns) {
  std::vector<double> row_weights(cells.height);
  parallel_blocks(cells.height, kRowsInTask, [&](int begin, int end) {
    std::vector<double> weights(cells.width);
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < cells.width; ++x) weights[x] = cells.at(x, y).x;
      row_weights[y] = write_cdf(weights, columns + size_t(cells.width + 1) * y) * cells.area(y);
    }
  });
  write_cdf(row_weights, rows);
}

}  // namespace delray
