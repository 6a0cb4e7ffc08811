// FLIP blurs both images as the eye does and takes a colour difference, which it then raises
// wherever edges or points differ. The constants are those of the two papers.

#include <optional>

#include "core/vector.h"
#include "metrics/perceptual.h"
#include "metrics/planes.h"

namespace delray::DELRAY_ISA {
namespace {

using Color = Vec3<Float>;

constexpr float kWhiteX = 0.950428545f, kWhiteZ = 1.088900371f;

// XYZ is relative to the D65 white throughout.
DELRAY_INLINE Color to_xyz(const Color& rgb) {
  return {dot(rgb, Color{0.412386563f, 0.357591491f, 0.180450491f}) * (1 / kWhiteX),
          dot(rgb, Color{0.212636822f, 0.715182982f, 0.072180196f}),
          dot(rgb, Color{0.019330620f, 0.119197164f, 0.950372587f}) * (1 / kWhiteZ)};
}

DELRAY_INLINE Color to_rgb(const Color& relative) {
  const Color xyz = {relative.x * kWhiteX, relative.y, relative.z * kWhiteZ};
  return {dot(xyz, Color{3.241003275f, -1.537398934f, -0.498615861f}),
          dot(xyz, Color{-0.969224334f, 1.875930071f, 0.041554224f}),
          dot(xyz, Color{0.055639423f, -0.204011202f, 1.057148933f})};
}

DELRAY_INLINE Float power(Float base, Float exponent) {
  return select(base > 0.0f, exp(exponent * log(max(base, 1e-30f))), 0.0f);
}

// L*a*b* of a colour clipped to the unit cube, with less chroma in the dark (the Hunt effect).
DELRAY_INLINE Color to_hunt_lab(const Color& rgb) {
  const auto curve = [](Float t) {
    constexpr float kKnee = 6.0f / 29;
    return select(t > kKnee * kKnee * kKnee, power(t, 1.0f / 3),
                  t * (1 / (3 * kKnee * kKnee)) + 4.0f / 29);
  };
  const Color xyz =
      to_xyz({clamp(rgb.x, 0.0f, 1.0f), clamp(rgb.y, 0.0f, 1.0f), clamp(rgb.z, 0.0f, 1.0f)});
  const Float y = curve(xyz.y), lightness = 116.0f * y - 16.0f;
  return {lightness, 5.0f * lightness * (curve(xyz.x) - y), 2.0f * lightness * (y - curve(xyz.z))};
}

DELRAY_INLINE Float color_distance(const Color& a, const Color& b) {
  return power(abs(a.x - b.x) + sqrt(square(a.y - b.y) + square(a.z - b.z)), 0.7f);
}

// The positive weights add up to 1, and the negative ones to -1.
template <class Weight>
AxisFilter detector(int radius, Weight weight) {
  std::array<double, 2> sums{};
  for (int x = -radius; x <= radius; ++x) sums[weight(x) > 0] += std::abs(weight(x));
  AxisFilter filter;
  filter.before = radius;
  filter.span = 2 * radius + 1;
  for (int x = -radius; x <= radius; ++x) {
    filter.weights.push_back(float(weight(x) / sums[weight(x) > 0]));
  }
  return filter;
}

// An observer at one distance.
class Eye {
 public:
  Eye(const Image& shape, double pixels_per_degree)
      : opponent_(shape.width(), shape.height(), 3),
        filtered_(shape.width(), shape.height(), plane_count) {
    // Contrast sensitivity is a sum of terms a sqrt(pi / b) exp(-pi^2 x^2 / b), x in degrees.
    const auto sigma_of = [&](double b) {
      return std::sqrt(b / 2) / std::numbers::pi * pixels_per_degree;
    };
    const int radius = int(std::ceil(3 * sigma_of(0.04)));
    const auto sensitivity = [&](double b) {
      return gaussian_weights(sigma_of(b), std::min(radius, int(std::ceil(5 * sigma_of(b)))));
    };
    colors_ = {sensitivity(0.0047), sensitivity(0.0053), sensitivity(0.04), sensitivity(0.025)};
    const auto volume = [&](double a, double b) {
      double sum = 0;
      for (int x = -radius; x <= radius; ++x) sum += bell(x, sigma_of(b));
      return a / std::sqrt(b) * sum * sum;
    };
    wide_weight_ = float(volume(34.1, 0.04) / (volume(34.1, 0.04) + volume(13.5, 0.025)));

    const double sigma = 0.5 * 0.082 * pixels_per_degree;
    const int reach = int(std::ceil(3 * sigma));
    smooth_ = gaussian_weights(sigma, reach);
    edge_ = detector(reach, [&](int x) { return -x * bell(x, sigma); });
    point_ = detector(reach, [&](int x) { return (x * x / (sigma * sigma) - 1) * bell(x, sigma); });
  }

  // `seen` gets L, a and b, and the strengths of edges and of points.
  void look(const Image& image, std::optional<float> exposure, Image& seen) {
    const float gain = std::exp2(exposure.value_or(0));
    const auto displayed = [&](Float light) {
      if (!exposure) return clamp(light, 0.0f, 1.0f);
      // As in the published program, negative light goes through the curve, which makes it bright.
      const Float x = clamp(light * gain, -1e9f, 1e9f);
      return clamp(x * (aces::a * x + aces::b) / (x * (aces::c * x + aces::d) + aces::e), 0.0f,
                   1.0f);
    };
    for_each_spot(image, [&](Spot at) {
      const Color xyz = to_xyz({displayed(load(image, at, 0)), displayed(load(image, at, 1)),
                                displayed(load(image, at, 2))});
      store(opponent_, at, xyz.y, luminance);
      store(opponent_, at, xyz.x - xyz.y, red_green);
      store(opponent_, at, xyz.y - xyz.z, blue_yellow);
    });
    for (const Plane plane : {luminance, red_green, blue_yellow, narrow_blue_yellow}) {
      filter(std::min(plane, blue_yellow), plane, colors_[plane], colors_[plane]);
    }
    filter(luminance, edge_x, edge_, smooth_);
    filter(luminance, edge_y, smooth_, edge_);
    filter(luminance, point_x, point_, smooth_);
    filter(luminance, point_y, smooth_, point_);
    for_each_spot(image, [&](Spot at) {
      const auto value = [&](Plane plane) { return load(filtered_, at, plane); };
      const Float y = value(luminance);
      const Float blue =
          wide_weight_ * value(blue_yellow) + (1 - wide_weight_) * value(narrow_blue_yellow);
      const Color lab = to_hunt_lab(to_rgb({y + value(red_green), y, y - blue}));
      store(seen, at, lab.x, 0);
      store(seen, at, lab.y, 1);
      store(seen, at, lab.z, 2);
      store(seen, at, sqrt(square(value(edge_x)) + square(value(edge_y))), 3);
      store(seen, at, sqrt(square(value(point_x)) + square(value(point_y))), 4);
    });
  }

 private:
  enum Plane {
    luminance,
    red_green,
    blue_yellow,
    narrow_blue_yellow,
    edge_x,
    edge_y,
    point_x,
    point_y,
    plane_count
  };

  void filter(Plane from, Plane to, const AxisFilter& horizontal, const AxisFilter& vertical) {
    filter_separably(plane_of(opponent_, from), plane_of(filtered_, to), horizontal, vertical,
                     Edges::clamp);
  }

  Image opponent_, filtered_;
  std::array<AxisFilter, 4> colors_;
  float wide_weight_;
  AxisFilter smooth_, edge_, point_;
};

void keep_largest_error(const Image& test, const Image& reference, Image& map) {
  const Float largest =
      color_distance(to_hunt_lab({0.0f, 1.0f, 0.0f}), to_hunt_lab({0.0f, 0.0f, 1.0f}));
  for_each_spot(map, [&](Spot at) {
    const auto lab = [&](const Image& seen) {
      return Color{load(seen, at, 0), load(seen, at, 1), load(seen, at, 2)};
    };
    const auto change = [&](int c) { return abs(load(test, at, c) - load(reference, at, c)); };
    // The first 40% of the range of distances takes 95% of the scale.
    const Float distance = color_distance(lab(test), lab(reference)) / largest;
    const Float color = min(distance * (0.95f / 0.4f), 0.95f + (distance - 0.4f) * (0.05f / 0.6f));
    const Float feature = sqrt(max(change(3), change(4)) * (1 / std::numbers::sqrt2_v<float>));
    store(map, at, max(load(map, at, 0), power(color, 1.0f - feature)), 0);
  });
}

}  // namespace

Image flip_kernel(const Image& test, const Image& reference, double pixels_per_degree,
                  const std::vector<float>& exposures) {
  Eye eye(test, pixels_per_degree);
  Image map(test.width(), test.height(), 1);
  Image seen_test(test.width(), test.height(), 5), seen_reference(test.width(), test.height(), 5);
  const auto add = [&](std::optional<float> exposure) {
    eye.look(test, exposure, seen_test);
    eye.look(reference, exposure, seen_reference);
    keep_largest_error(seen_test, seen_reference, map);
  };
  if (exposures.empty()) add({});
  for (const float exposure : exposures) add(exposure);
  return map;
}

}  // namespace delray::DELRAY_ISA
