#include <algorithm>

#include "poisson/multigrid.h"

namespace delray::DELRAY_ISA {
namespace {

// Calls body(begin, end) on strips of columns. Columns are independent, so the split may follow
// the thread count; wide strips keep the memory accesses long.
template <class Body>
void for_each_strip(const Grid& shape, const Body& body) {
  const int share = (shape.width() + thread_count() - 1) / thread_count();
  parallel_blocks(shape.width(), std::max(32, (share + 15) / 16 * 16), body);
}

// Solves every column's tridiagonal system. right_side(spot) gives its data.
template <class RightSide>
void solve_columns(const Grid& factors, Grid& solution, const RightSide& right_side) {
  for_each_strip(
      solution, [&](int begin, int end) __attribute__((flatten)) {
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

void interleave(const std::array<Grid, 2>& halves, Grid& whole) {
  for_each_spot(halves[0], [&](Spot at) {
    for (int c = 0; c < 3; ++c) {
      store_pairs(whole, at, load(halves[0], at, c), load(halves[1], at, c), c);
    }
  });
}

}  // namespace

Multigrid::Multigrid(const PoissonWeights& weights) {
  PoissonWeights coarse;
  for (const PoissonWeights* current = &weights;; current = &coarse) {
    levels_.push_back(factorise(*current));
    if (current->value.width() == 1) break;
    coarse = coarsen(*current, levels_.back());
  }
}

Multigrid::Level Multigrid::factorise(const PoissonWeights& weights) {
  const int width = (weights.value.width() + 1) / 2, height = weights.value.height();
  const auto grid = [&](int channels) { return Grid(width, height, channels); };
  Level level{grid(2), {grid(2), grid(2)}, {grid(3), grid(3)}, grid(3)};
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
  return level;
}

// The system that is left for the even columns once the odd ones are eliminated, kept to five
// points. It is exact for images that are constant down each column.
PoissonWeights Multigrid::coarsen(const PoissonWeights& weights, Level& level) {
  // The shares that an odd pixel takes from its left, from its right and from its own value.
  Grid& shares = level.solution[1];
  solve_columns(level.factors[1], shares, [&](Spot at) {
    return Float3{load(level.links, at, 0), load(level.links, at, 1),
                  load_pairs(weights.value, at)[1]};
  });
  const Grid odd_down =
      make_grid(shares, [&](Spot at) { return 0.5f * load_pairs(weights.gradient[1], at)[1]; });
  const auto grid = [&] { return Grid(shares.width(), shares.height(), 1); };
  PoissonWeights coarse{grid(), {grid(), grid()}};
  for_each_spot(shares, [&](Spot at) {
    const Spot left = at.moved(-1, 0);
    const Float3 share = load3(shares, at), left_share = load3(shares, left);
    store(coarse.value, at,
          load_pairs(weights.value, at)[0] + load(level.links, at, 0) * share.z +
              load(level.links, left, 1) * left_share.z);
    store(coarse.gradient[0], at,
          0.5f * (load(level.links, at, 0) * share.y + load(level.links, at, 1) * share.x));
    const Float down = load_pairs(weights.gradient[1], at)[0] +
                       load(odd_down, at) * (share.x + load(shares, at.next(1), 0)) +
                       load(odd_down, left) * (left_share.y + load(shares, left.next(1), 1));
    store(coarse.gradient[1], at, down);
  });
  return coarse;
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
  const std::array<Grid, 2>& coarse = levels_[depth + 1].solution;
  for_each_spot(coarse[0], [&](Spot at) {
    for (int c = 0; c < 3; ++c) {
      const std::array<Float, 2> own = load_pairs(level.solution[0], at, c);
      store_pairs(level.solution[0], at, own[0] + load(coarse[0], at, c),
                  own[1] + load(coarse[1], at, c), c);
    }
  });
  relax<1>(level, residual);
  relax<0>(level, residual);
}

void Multigrid::apply(const Grid& residual, Grid& correction) {
  cycle(0, residual);
  interleave(levels_[0].solution, correction);
}

}  // namespace delray::DELRAY_ISA
