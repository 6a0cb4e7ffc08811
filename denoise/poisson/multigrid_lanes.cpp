#include <algorithm>

#include "poisson/multigrid.h"

namespace delray::DELRAY_ISA {
namespace {

// Calls body(begin, end) on strips of columns. Columns are independent, so the split may follow
// the thread count; wide strips keep the memory accesses long.
template <class Body>
void for_each_strip(const Grid& shape, const Body& body) {
  const int columns = (shape.width() + thread_count() - 1) / thread_count();
  parallel_blocks(shape.width(), std::max(32, (columns + 15) / 16 * 16), body);
}

// Solves every column's tridiagonal system. right_side(spot) gives its data.
template <class RightSide>
void solve_columns(const Grid& factors, Grid& solution, const RightSide& right_side) {
  for_each_strip(solution, [&](int begin, int end) __attribute__((flatten)) {
    const ptrdiff_t stride = solution.stride(), plane = solution.plane();
    for (int y = 0; y < solution.height(); ++y) {
      const float* multiplier = factors.row(1, y - 1);
      float* out = solution.row(0, y);
      for (int x = begin; x < end; x += kLanes) {
        const Float3 data = right_side(Spot{x, y});
        const Float carried = Float::load(multiplier + x);
        for (int c = 0; c < 3; ++c) {
          float* here = out + c * plane + x;
          (data[c] + carried * Float::load(here - stride)).store(here);
        }
      }
    }
    for (int y = solution.height() - 1; y >= 0; --y) {
      const float *inverse_pivot = factors.row(0, y), *multiplier = factors.row(1, y);
      float* out = solution.row(0, y);
      for (int x = begin; x < end; x += kLanes) {
        const Float own = Float::load(inverse_pivot + x), carried = Float::load(multiplier + x);
        for (int c = 0; c < 3; ++c) {
          float* here = out + c * plane + x;
          (own * Float::load(here) + carried * Float::load(here + stride)).store(here);
        }
      }
    }
  });
}

DELRAY_INLINE Float3 load_columns(const Grid& grid, Spot at, int parity) {
  return {load_pairs(grid, at, 0)[parity], load_pairs(grid, at, 1)[parity],
          load_pairs(grid, at, 2)[parity]};
}

// What the columns on either side, which have the other parity, contribute to a column.
DELRAY_INLINE Float3 pull(const Grid& links, const Grid& others, Spot at, int parity) {
  const Spot left = at.moved(parity - 1, 0);
  return load(links, left, 1 - parity) * load3(others, left) +
         load(links, at, parity) * load3(others, left.moved(1, 0));
}

}  // namespace

void add_halves(const std::array<Grid, 2>& halves, float kept, Grid& whole) {
  for_each_spot(halves[0], [&](Spot at) {
    for (int c = 0; c < 3; ++c) {
      const std::array<Float, 2> own = load_pairs(whole, at, c);
      store_pairs(whole, at, kept * own[0] + load(halves[0], at, c),
                  kept * own[1] + load(halves[1], at, c), c);
    }
  });
}

Multigrid::Multigrid(int width, int height) {
  for (;; width = (width + 1) / 2) {
    const auto half = [&](int channels) { return Grid((width + 1) / 2, height, channels); };
    levels_.push_back({PoissonWeights::zero(width, height),
                       half(2),
                       {half(2), half(2)},
                       {half(3), half(3)},
                       half(3)});
    if (width == 1) break;
  }
}

void Multigrid::factorise() {
  for (size_t depth = 0; depth < levels_.size(); ++depth) {
    factorise_columns(levels_[depth]);
    if (depth + 1 < levels_.size()) coarsen(levels_[depth], levels_[depth + 1].weights);
  }
}

void Multigrid::factorise_columns(Level& level) {
  const PoissonWeights& weights = level.weights;
  const int height = weights.value.height();
  for_each_spot(level.links, [&](Spot at) {
    const std::array<Float, 2> right = load_pairs(weights.gradient[0], at);
    for (int parity = 0; parity < 2; ++parity) store(level.links, at, right[parity], parity);
  });
  for_each_strip(level.links, [&](int begin, int end) {
    // Each pivot less its edge downward. Carrying this avoids all subtraction, which would lose a
    // small weight beside a large one.
    std::vector<float> from_above(size_t(2) * (end - begin + kLanes));
    for (int y = 0; y < height; ++y) {
      for (int x = begin; x < end; x += kLanes) {
        const Spot at{x, y};
        const auto own = load_pairs(weights.value, at), down = load_pairs(weights.gradient[1], at);
        for (int parity = 0; parity < 2; ++parity) {
          float* carried = &from_above[2 * (x - begin) + parity * kLanes];
          const Float excess = own[parity] + Float::load(carried) + load(level.links, at, parity) +
                               load(level.links, at.moved(parity - 1, 0), 1 - parity);
          const Float pivot = excess + down[parity];
          const Float inverse = select(pivot > 0.0f, 1.0f / pivot, 0.0f);
          store(level.factors[parity], at, inverse, 0);
          store(level.factors[parity], at, down[parity] * inverse, 1);
          (down[parity] * inverse * excess).store(carried);
        }
      }
    }
  });
}

// The system that is left for the even columns once the odd ones are eliminated, kept to five
// points. It is exact for images that are constant down each column.
void Multigrid::coarsen(Level& level, PoissonWeights& coarse) {
  const PoissonWeights& weights = level.weights;
  // The fractions that an odd pixel takes from its left, from its right and from its own value.
  Grid& fractions = level.solution[1];
  solve_columns(level.factors[1], fractions, [&](Spot at) {
    return Float3{load(level.links, at, 0), load(level.links, at, 1),
                  load_pairs(weights.value, at)[1]};
  });
  const auto odd_down = [&](Spot at) { return 0.5f * load_pairs(weights.gradient[1], at)[1]; };
  for_each_spot(fractions, [&](Spot at) {
    const Spot left = at.moved(-1, 0);
    const Float3 fraction = load3(fractions, at), left_fraction = load3(fractions, left);
    store(coarse.value, at,
          load_pairs(weights.value, at)[0] + load(level.links, at, 0) * fraction.z +
              load(level.links, left, 1) * left_fraction.z);
    store(coarse.gradient[0], at,
          0.5f * (load(level.links, at, 0) * fraction.y + load(level.links, at, 1) * fraction.x));
    const Float down = load_pairs(weights.gradient[1], at)[0] +
                       odd_down(at) * (fraction.x + load(fractions, at.next(1), 0)) +
                       odd_down(left) * (left_fraction.y + load(fractions, left.next(1), 1));
    store(coarse.gradient[1], at, down);
  });
}

template <int kParity>
void Multigrid::relax(Level& level, const Grid& residual) {
  solve_columns(level.factors[kParity], level.solution[kParity], [&](Spot at) {
    return load_columns(residual, at, kParity) +
           pull(level.links, level.solution[1 - kParity], at, kParity);
  });
}

void Multigrid::cycle(size_t depth, const Grid& residual) {
  Level& level = levels_[depth];
  solve_columns(level.factors[0], level.solution[0],
                [&](Spot at) { return load_columns(residual, at, 0); });
  if (depth + 1 == levels_.size()) return;
  relax<1>(level, residual);
  for_each_spot(level.leftover, [&](Spot at) {
    store(level.leftover, at, pull(level.links, level.solution[1], at, 0));
  });
  cycle(depth + 1, level.leftover);
  add_halves(levels_[depth + 1].solution, 1, level.solution[0]);
  relax<1>(level, residual);
  relax<0>(level, residual);
}

const std::array<Grid, 2>& Multigrid::apply(const Grid& residual) {
  cycle(0, residual);
  return levels_[0].solution;
}

}  // namespace delray::DELRAY_ISA
