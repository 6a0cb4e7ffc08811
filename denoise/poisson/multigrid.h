#pragma once

#include <vector>

#include "grid/spots.h"
#include "poisson/solver.h"

namespace delray::DELRAY_ISA {

// An approximate inverse, symmetric and positive, of a weighted Poisson system's matrix.
//
// Each level solves whole columns exactly, the even and the odd ones in turn, and hands the even
// ones to the next (semicoarsening, after Schaffer 1998). Both steps follow the weights, so it
// holds up where these jump by orders of magnitude; and neighbouring columns fill the lanes.
class Multigrid {
 public:
  explicit Multigrid(const PoissonWeights& weights);

  // One V-cycle. Both grids have three channels.
  void apply(const Grid& residual, Grid& correction);

 private:
  // Grids are half as wide as their level. Arrays, and the channels of `links`, are indexed by the
  // parity of the column.
  struct Level {
    Grid links;                   // the weight of the edge to the right
    std::array<Grid, 2> factors;  // of each column's tridiagonal matrix: 1 / pivot, and multiplier
    std::array<Grid, 2> solution;
    Grid leftover;  // the even columns' residual
  };

  static Level factorise(const PoissonWeights& weights);
  static PoissonWeights coarsen(const PoissonWeights& weights, Level& level);
  template <int kParity>
  static void relax(Level& level, const Grid& residual);
  void cycle(size_t depth, const Grid& residual);

  std::vector<Level> levels_;
};

}  // namespace delray::DELRAY_ISA
