#include "fusion/regression.h"
#include "grid/smooth.h"

namespace delray::DELRAY_ISA {
namespace {

// 1, x, y, albedo and normal, all but the first measured from the window's centre.
constexpr int kTerms = 9;
using Terms = std::array<Float, kTerms>;
using Matrix = std::array<Terms, kTerms>;  // symmetric: only the lower triangle is kept
using Slopes = std::array<Float3, kTerms>;

// The channels in which fits are summed, after the three of the colour.
enum Sum { kWeightSum = 3, kSquareSum, kSums };

struct Input {
  Grid light;  // the colour over the albedo, so that texture does not count as a change of light
  Grid patch;  // the level and the two slopes of the light round each pixel
  Grid variance;
  const Buffers& features;
  const RegressionTuning& tuning;
};

// Gaussian elimination, which needs no pivoting since the matrix is positive definite.
void solve(Matrix& matrix, Slopes& x) {
  for (int k = 0; k < kTerms; ++k) {
    matrix[k][k] = 1.0f / matrix[k][k];
    for (int row = k + 1; row < kTerms; ++row) {
      const Float factor = matrix[row][k] * matrix[k][k];
      for (int j = k + 1; j <= row; ++j) matrix[row][j] -= factor * matrix[j][k];
      x[row] -= factor * x[k];
    }
  }
  for (int k = kTerms - 1; k >= 0; --k) {
    for (int row = k + 1; row < kTerms; ++row) x[k] -= matrix[row][k] * x[row];
    x[k] *= matrix[k][k];
  }
}

// The pixels round each of a spot's, as seen from it.
class Window {
 public:
  explicit Window(const Input& input) : input_(input) {
    // A solve leaves noise that is alike in neighbours, so beyond the middle half the pixels serve.
    // They go down columns, which keeps successive stores from overlapping.
    const int radius = int(std::sqrt(input.tuning.reach));
    for (int right = -radius; right <= radius; ++right) {
      for (int down = -radius; down <= radius; ++down) {
        const auto squared = float(right * right + down * down);
        if (squared > input.tuning.reach || (squared > 8 && (right + down) % 2 != 0)) continue;
        pixels_.push_back({right, down, 1 / (1 + input.tuning.distance * squared)});
      }
    }
  }

  void add_fit(Spot centre, Grid& sums) {
    gather(centre);
    spread(centre, fit(centre), sums);
  }

 private:
  struct Pixel {
    int right, down;
    float nearness;
    Float weight{};
    Terms terms{};
    Float3 light{};
  };

  void gather(Spot centre) {
    const RegressionTuning tuning = input_.tuning;
    const Grid &albedos = input_.features.albedo, &normals = input_.features.normal;
    const Float3 own_light = load3(input_.light, centre), own_patch = load3(input_.patch, centre);
    const Float3 own_albedo = load3(albedos, centre), own_normal = load3(normals, centre);
    const Float own_variance = select(inside(albedos, centre), load(input_.variance, centre), 0.0f);
    const Float tolerance =
        tuning.own_noise * own_variance + tuning.color_floor * square(mean(own_light));
    for (Pixel& pixel : pixels_) {
      const Spot at = centre.moved(pixel.right, pixel.down);
      const Float3 light = load3(input_.light, at) - own_light;
      const Float3 patch = load3(input_.patch, at) - own_patch;
      const Float3 albedo = load3(albedos, at) - own_albedo;
      const Float3 normal = load3(normals, at) - own_normal;
      const Float variance = load(input_.variance, at), precision = 1.0f / (tolerance + variance);
      const Float distance =
          (tuning.color * dot(light, light) + tuning.patch * dot(patch, patch)) * precision +
          tuning.albedo * dot(albedo, albedo) + tuning.normal * dot(normal, normal);
      // Outside the image the variance is zero.
      pixel.weight = select(variance > 0.0f,
                            pixel.nearness * own_variance * precision * falloff(distance), 0.0f);
      pixel.terms = {1.0f,     float(pixel.right), float(pixel.down), albedo.x, albedo.y,
                     albedo.z, normal.x,           normal.y,          normal.z};
      pixel.light = light;
    }
  }

  // The normal equations' rows from kBegin to kEnd: as many as fit in registers.
  template <int kBegin, int kEnd>
  void add_up(Matrix& matrix, Slopes& right) const {
    std::array<std::array<Float, kEnd>, kEnd - kBegin> products;
    std::array<Float3, kEnd - kBegin> sums;
    for (auto& row : products) row.fill(0.0f);
    sums.fill(Float3::all(0.0f));
    for (const Pixel& pixel : pixels_) {
#pragma GCC unroll 9
      for (int row = kBegin; row < kEnd; ++row) {
        const Float weighted = pixel.weight * pixel.terms[row];
#pragma GCC unroll 9
        for (int k = 0; k <= row; ++k) products[row - kBegin][k] += weighted * pixel.terms[k];
        sums[row - kBegin] += weighted * pixel.light;
      }
    }
#pragma GCC unroll 9
    for (int row = kBegin; row < kEnd; ++row) {
#pragma GCC unroll 9
      for (int k = 0; k <= row; ++k) matrix[row][k] = products[row - kBegin][k];
      right[row] = sums[row - kBegin];
    }
  }

  Slopes fit(Spot centre) const {
    Matrix matrix;
    Slopes slopes;
    add_up<0, 4>(matrix, slopes);
    add_up<4, 7>(matrix, slopes);
    add_up<7, kTerms>(matrix, slopes);

    const RegressionTuning& tuning = input_.tuning;
    const Float3 light = load3(input_.light, centre);
    const Float weight = matrix[0][0] + 1e-20f;
    const auto ridge = [&](const Grid& variance) {
      return weight * (tuning.ridge_noise * total(load3(variance, centre)) + 1e-5f);
    };
    const Float relative_noise = load(input_.variance, centre) / (square(mean(light)) + 1e-3f);
    const std::array<Float, 3> ridges = {tuning.ridge_position * relative_noise + 1e-3f * weight,
                                         ridge(input_.features.albedo_variance),
                                         ridge(input_.features.normal_variance)};
    matrix[0][0] = weight;
    for (int k = 1; k < kTerms; ++k) matrix[k][k] += ridges[k / 3];
    solve(matrix, slopes);
    slopes[0] += light;
    return slopes;
  }

  void spread(Spot centre, const Slopes& slopes, Grid& sums) const {
    const ptrdiff_t plane = sums.plane(), stride = sums.stride();
    float* const middle = sums.row(0, centre.y) + centre.x;
    for (const Pixel& pixel : pixels_) {
      Float3 value = slopes[0];
#pragma GCC unroll 9
      for (int k = 1; k < kTerms; ++k) value += slopes[k] * pixel.terms[k];
      float* sum = middle + pixel.down * stride + pixel.right;
      const std::array<Float, kSums> parts = {value.x, value.y, value.z, 1.0f, square(mean(value))};
#pragma GCC unroll 5
      for (const Float part : parts) {
        (Float::load(sum) + select(pixel.weight > 0.0f, pixel.weight * part, 0.0f)).store(sum);
        sum += plane;
      }
    }
  }

  const Input& input_;
  std::vector<Pixel> pixels_;
};

Grid patches_of(const Grid& light) {
  const Grid level = smooth(grey(light), 0.8f);
  return make_grid(level, [&](Spot at) {
    const Float own = load(level, at);
    const auto near = [&](Spot other) {
      return select(inside(level, other), load(level, other), own);
    };
    return Float3{own, near(at.next(0)) - near(at.previous(0)),
                  near(at.next(1)) - near(at.previous(1))};
  });
}

// Tiles that run at the same time are a tile apart, so that their windows never meet.
Grid sum_fits(const Input& input) {
  constexpr int kWidth = 64, kHeight = 16;
  static_assert(4 * kTuning.rounds[0].regression.reach <= kHeight * kHeight);
  const int width = input.light.width(), height = input.light.height();
  const int columns = (width - 1) / (2 * kWidth) + 1, rows = (height - 1) / (2 * kHeight) + 1;
  Grid sums(width, height, kSums);
  for (int phase = 0; phase < 4; ++phase) {
    parallel_for(columns * rows, [&](int tile) __attribute__((flatten)) {
      const int left = (tile % columns * 2 + phase % 2) * kWidth;
      const int top = (tile / columns * 2 + phase / 2) * kHeight;
      Window window(input);
      for (int y = top; y < std::min(top + kHeight, height); ++y) {
        for (int x = left; x < std::min(left + kWidth, width); x += kLanes) {
          window.add_fit({x, y}, sums);
        }
      }
    });
  }
  return sums;
}

}  // namespace

Prior regress(const Grid& color, const Grid& variance, const Buffers& features,
              const RegressionTuning& tuning) {
  const auto tint = [&](Spot at) {
    return not_negative(load3(features.albedo, at)) + Float(tuning.dark_albedo);
  };
  Grid light = make_grid(color, [&](Spot at) { return load3(color, at) / tint(at); });
  Grid patch = patches_of(light);
  const Grid sums = sum_fits(
      {std::move(light), std::move(patch),
       make_grid(color, [&](Spot at) { return load(variance, at) / square(mean(tint(at))); }),
       features, tuning});

  // A pixel that no fit covers keeps its colour.
  constexpr float kOwnWeight = 1e-3f;
  const auto colors = [&](Spot at) {
    return (load3(sums, at) * tint(at) + kOwnWeight * load3(color, at)) /
           (load(sums, at, kWeightSum) + kOwnWeight);
  };
  const auto dissent = [&](Spot at) {
    const Float per_weight = 1.0f / (load(sums, at, kWeightSum) + 1e-20f);
    const Float spread =
        load(sums, at, kSquareSum) * per_weight - square(mean(load3(sums, at)) * per_weight);
    return max(spread, 0.0f) * square(mean(tint(at)));
  };
  return {make_grid(color, colors), make_grid(color, dissent)};
}

}  // namespace delray::DELRAY_ISA
