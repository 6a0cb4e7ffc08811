#pragma once

#include "poisson/multigrid.h"

namespace delray::DELRAY_ISA {

// solve_poisson for a series of systems of one size, which share their memory.
class PoissonSolver {
 public:
  explicit PoissonSolver(const Grid& shape);

  // To be filled before each solve.
  PoissonWeights& weights() { return multigrid_.weights(); }
  int solve(const Grid& value, const EdgeGrids& gradient, float tolerance, Grid& x);

 private:
  Multigrid multigrid_;
  Grid residual_, direction_, product_;
};

}  // namespace delray::DELRAY_ISA
