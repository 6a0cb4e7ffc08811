#pragma once

// A hierarchy that picks an emitter by its likely effect on a point (after Conty and Kulla 2018).

#include <vector>

#include "shading/emitter.h"

namespace delray {

template <class F>
struct LightCluster {
  Vec3<F> center;
  F radius;
  Vec3<F> axis;  // of a cone round all the normals
  F cos_spread, sin_spread;
  F slack;      // how far any emitter's plane lies behind the centre
  F variance;   // mean squared distance of the light from the centre
  F intensity;  // sum of the emitters' peak intensities
};

// A branch is twice a fork's index, plus 1 for its right side.
template <class F>
struct LightFork {
  LightCluster<F> left, right;
  IntOf<F> left_child, right_child;  // a fork, or -1 - emitter
  IntOf<F> branch;                   // that leads here; none at the root
};

struct LightTree {
  LightTree() = default;
  explicit LightTree(const std::vector<Emitter<float>>& emitters);

  std::vector<LightFork<float>> forks;  // the root first; empty for a single emitter
  std::vector<int32_t> branches;        // that lead to each emitter
};

// A point to be lit.
template <class F>
struct Receiver {
  Vec3<F> position;
  Vec3<F> normal;  // zero if light from any side matters
};

namespace DELRAY_ISA {

struct EmitterChoice {
  Int emitter;
  Float probability;  // zero if nothing can light the point
};

// Leaves u uniform, for further use.
EmitterChoice choose_emitter(const LightTree& tree, const Receiver<Float>& receiver, Float& u);
Float emitter_probability(const LightTree& tree, const Receiver<Float>& receiver, Int emitter);

}  // namespace DELRAY_ISA
}  // namespace delray
