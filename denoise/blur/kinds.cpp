#include "blur/kinds.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace delray {
namespace {

template <class Weight>
AxisFilter centered(int radius, Weight weight) {
  return normalized_filter(radius, 2 * radius + 1,
                           [&](int i) { return weight(std::abs(i - radius)); });
}

AxisFilter running_mean(int radius, int width, bool twice) {
  AxisFilter filter;
  filter.before = radius;
  filter.span = 2 * radius + 1;
  filter.box_width = width;
  filter.twice = twice;
  return filter;
}

AxisFilter box_filter(int radius) {
  if (2 * radius + 1 >= kGroup - 1) return running_mean(radius, 2 * radius + 1, false);
  return centered(radius, [](int) { return 1.0; });
}

// The triangle is a box of width r + 1 convolved with itself.
AxisFilter stack_filter(int radius) {
  if (radius + 1 >= kGroup - 1) return running_mean(radius, radius + 1, true);
  return centered(radius, [&](int distance) { return radius + 1.0 - distance; });
}

template <AxisFilter (*filter)(int)>
void by_radius(const Pixels<const float>& from, const Pixels<float>& to, double horizontal,
               double vertical, Edges edges) {
  filter_separably(from, to, filter(int(horizontal)), filter(int(vertical)), edges);
}

AxisFilter gaussian_filter(double sigma, int radius) {
  return centered(radius, [&](int distance) {
    return distance == 0 ? 1 : std::exp(-0.5 * distance * distance / (sigma * sigma));
  });
}

// The quadratic B-spline, whose variance is 1/4.
double spline(double x) {
  x = std::abs(x);
  return x < 0.5 ? 0.75 - x * x : 0.5 * (1.5 - x) * (1.5 - x);
}

// A Gaussian along one axis as three filters: down to cells of several pixels, a narrow Gaussian
// over the cells, and up again. The cells reach past the image, so edges come out as at full size.
struct GaussianSteps {
  AxisFilter down, blur, up;
  int cells = 0, blurred_cells = 0;

  GaussianSteps(double sigma, int factor, int size) {
    if (factor == 1) {
      // Weights beyond 4 sigma are under 0.04% of the peak.
      down = gaussian_filter(sigma, int(4 * sigma));
      blur = up = gaussian_filter(0, 0);
      cells = blurred_cells = size;
      return;
    }
    // The two splines bring their own variance, and reach further.
    const double rest = std::sqrt(sigma * sigma / (factor * factor) - 0.5);
    blur = gaussian_filter(rest, int(std::lround(3.6 * rest)));
    const int margin = blur.before + 1;
    blur.before = 0;
    blurred_cells = (size + factor - 1) / factor + 2;
    cells = blurred_cells + blur.span - 1;

    down = normalized_filter((margin + 1) * factor, 3 * factor,
                             [&](int i) { return spline((i + 0.5) / factor - 1.5); });
    down.down = up.up = factor;
    up.span = 3;
    for (int phase = 0; phase < factor; ++phase) {
      for (int cell = 0; cell < 3; ++cell) {
        up.weights.push_back(float(spline((phase + 0.5) / factor + 0.5 - cell)));
      }
    }
  }
};

// Works at the lowest resolution where sigma is still `cell_sigma` cells.
void gaussian(const Pixels<const float>& from, const Pixels<float>& to, double horizontal,
              double vertical, Edges edges, double cell_sigma) {
  const int factor_x = std::max(1, int(horizontal / cell_sigma));
  const int factor_y = std::max(1, int(vertical / cell_sigma));
  const GaussianSteps x(horizontal, factor_x, from.width), y(vertical, factor_y, from.height);
  if (factor_x == 1 && factor_y == 1) return filter_separably(from, to, x.down, y.down, edges);
  const PixelBuffer small(from, x.cells, y.cells);
  const PixelBuffer blurred(from, x.blurred_cells, y.blurred_cells);
  filter_separably(from, small.pixels(), x.down, y.down, edges);
  filter_separably(small.pixels(), blurred.pixels(), x.blur, y.blur, Edges::clamp);
  filter_separably(blurred.pixels(), to, x.up, y.up, Edges::clamp);
}

constexpr std::array kKinds = {
    BlurKind{"box", true, "the mean of 2r+1 pixels", by_radius<box_filter>},
    BlurKind{"stack", true, "weights r+1-|distance|", by_radius<stack_filter>},
    BlurKind{"gaussian", false, "a Gaussian, to 0.5% of its peak or better",
             [](const Pixels<const float>& from, const Pixels<float>& to, double x, double y,
                Edges edges) { gaussian(from, to, x, y, edges, 2.5); }},
    BlurKind{"downsample", false, "a rougher Gaussian: shrink as far as possible, blur, enlarge",
             [](const Pixels<const float>& from, const Pixels<float>& to, double x, double y,
                Edges edges) { gaussian(from, to, x, y, edges, 1.25); }},
};

}  // namespace

std::span<const BlurKind> blur_kinds() { return kKinds; }

}  // namespace delray
