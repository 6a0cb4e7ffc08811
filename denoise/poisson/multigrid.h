#pragma once

#include <vector>

#include "grid/spots.h"
#include "poisson/weights.h"

namespace delray::DELRAY_ISA {

// An approximate inverse, symmetric and positive, of a weighted Poisson system's matrix.
//
// Each level solves whole columns exactly, the even and the odd ones in turn, and hands the even
// ones to the next (semicoarsening, after Schaffer 1998). Both steps follow the weights, so it
// holds up where these jump by orders of magnitude; and neighbouring columns fill the lanes.
class Multigrid {
 public:
  Multigrid(int width, int height);

  PoissonWeights& weights() { return levels_[0].weights; }
  // Call it whenever the weights have changed.
  void factorise();
  // One V-cycle on three channels. Returns the result's even and odd columns.
  const std::array<Grid, 2>& apply(const Grid& residual);

 private:
  // All but the weights are half as wide as their level. Arrays, and the channels of `links`, are
  // indexed by the parity of the column.
  struct Level {
    PoissonWeights weights;
    Grid links;                   // the weight of the edge to the right
    std::array<Grid, 2> factors;  // of each column's tridiagonal matrix: 1 / pivot, and multiplier
    std::array<Grid, 2> solution;
    Grid leftover;  // the even columns' residual
  };

  static void factorise_columns(Level& level);
  static void coarsen(Level& level, PoissonWeights& coarse);
  template <int kParity>
  static void relax(Level& level, const Grid& residual);
  void cycle(size_t depth, const Grid& residual);

  std::vector<Level> levels_;
};

// whole = kept whole + the image whose even and odd columns are `halves`.
void add_halves(const std::array<Grid, 2>& halves, float kept, Grid& whole);

}  // namespace delray::DELRAY_ISA
