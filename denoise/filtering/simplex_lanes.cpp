#include <cmath>

#include "filtering/simplex.h"
#include "grid/spots.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kLosses = 5;
// Every loss's residual, each times the root of its weight.
using Residual = std::array<Float3, kLosses>;

// One pixel of the window, which is a corner of the simplex.
struct Corner {
  Residual residual;
  Float noise;
  Float weight;
  Float step;  // the last one taken toward it
  Mask exists;
};

// The weights of kLanes pixels, found by exact line searches toward each corner in turn.
class Search {
 public:
  explicit Search(const WeightProblem& problem)
      : problem_(problem), corners_(size_t(problem.window) * problem.window) {
    for (int k = 0; k < kLosses; ++k) roots_[k] = std::sqrt(problem.losses[k].weight);
  }

  void run(Spot at) {
    start(at);
    for (int i = 0; i < problem_.sweeps; ++i) sweep();
  }

  // Calls body(spot, corner) over the window.
  template <class Body>
  DELRAY_INLINE void for_each_corner(Spot at, const Body& body) {
    const int radius = problem_.window / 2;
    Corner* corner = corners_.data();
    for (int down = -radius; down <= radius; ++down) {
      for (int right = -radius; right <= radius; ++right) body(at.moved(right, down), *corner++);
    }
  }

 private:
  __attribute__((flatten)) void start(Spot at) {
    const Grid& noise = *problem_.noise;
    const ptrdiff_t plane = noise.plane(), stride = noise.stride();
    Residual centre;
    std::array<const float*, kLosses> taps{};
    for (int k = 0; k < kLosses; ++k) {
      centre[k] = load3(*problem_.losses[k].centre, at);
      taps[k] = problem_.losses[k].tap->row(0, 0);
    }
    Float sum = 0.0f;
    for_each_corner(at, [&](Spot other, Corner& corner) {
      Float3 squares = Float3::all(0.0f);
      for (int k = 0; k < kLosses; ++k) {
        const float* tap = taps[k] + other.y * stride + other.x;
        const Float3 value{Float::load(tap), Float::load(tap + plane),
                           Float::load(tap + 2 * plane)};
        const Float3 residual = (value - centre[k]) * Float(roots_[k]);
        corner.residual[k] = residual;
        squares += residual * residual;
      }
      corner.noise = load(noise, other);
      corner.exists = inside(noise, other);
      corner.weight =
          select(corner.exists, 1.0f / sqrt(total(squares) + corner.noise + 0.1f), 0.0f);
      sum += corner.weight;
    });
    const Float scale = 1.0f / max(sum, 1e-30f);
    Residual bias;
    bias.fill(Float3::all(0.0f));
    Float variance = 0.0f;
    for (Corner& corner : corners_) {
      const Float weight = corner.weight * scale;
      for (int k = 0; k < kLosses; ++k) bias[k] += weight * corner.residual[k];
      variance += square(weight) * corner.noise;
      corner.weight = weight;
    }
    bias_ = bias;
    variance_ = variance;
  }

  // A step t turns w into (1 - t) w + t at the corner. Only the running sums follow each step; the
  // weights catch up at the end, so that a step costs the same for any window.
  __attribute__((flatten)) void sweep() {
    Residual bias = bias_;
    Float variance = variance_, shrunk = 1.0f;
    for (Corner& corner : corners_) {
      const Float shared = corner.weight * shrunk * corner.noise;
      Float3 slope = Float3::all(0.0f), curvature = slope;
      Residual toward;
      for (int k = 0; k < kLosses; ++k) {
        toward[k] = corner.residual[k] - bias[k];
        slope += toward[k] * bias[k];
        curvature += toward[k] * toward[k];
      }
      const Float best = (variance - shared - total(slope)) /
                         max(total(curvature) + (variance - 2.0f * shared + corner.noise), 1e-30f);
      const Float step = select(corner.exists, clamp(best, 0.0f, 1.0f), 0.0f), kept = 1.0f - step;
      for (int k = 0; k < kLosses; ++k) bias[k] += step * toward[k];
      variance = kept * (kept * variance + 2.0f * step * shared) + step * step * corner.noise;
      shrunk *= kept;
      corner.weight = corner.weight * shrunk + step;
      corner.step = step;
    }
    Float later = 1.0f;
    for (auto corner = corners_.rbegin(); corner != corners_.rend(); ++corner) {
      corner->weight *= later;
      later *= 1.0f - corner->step;
    }
    bias_ = bias;
    variance_ = variance;
  }

  const WeightProblem& problem_;
  std::array<float, kLosses> roots_{};
  std::vector<Corner> corners_;
  Residual bias_{};        // the weighted sum of the residuals
  Float variance_ = 0.0f;  // the loss from noise
};

}  // namespace

Estimate filter_on_simplex(const WeightProblem& problem, const Grid& noisy, const Grid& variance) {
  const int width = noisy.width(), height = noisy.height();
  Estimate result{Grid(width, height, 3), Grid(width, height, 3)};
  parallel_blocks(height, 4, [&](int begin, int end) {
    Search search(problem);
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < width; x += kLanes) {
        const Spot at{x, y};
        search.run(at);
        Float3 color = Float3::all(0.0f), left_over = color;
        search.for_each_corner(at, [&](Spot other, const Corner& corner) {
          color += corner.weight * load3(noisy, other);
          left_over += square(corner.weight) * load3(variance, other);
        });
        store(result.color, at, color);
        store(result.variance, at, left_over);
      }
    }
  });
  return result;
}

}  // namespace delray::DELRAY_ISA
