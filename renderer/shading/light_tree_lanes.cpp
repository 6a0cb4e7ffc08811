#include "shading/light_tree.h"
#include "shading/sampler.h"

namespace delray::DELRAY_ISA {
namespace {

// An estimate of irradiance that is positive wherever some of the cluster could give any.
DELRAY_INLINE Float importance(const LightCluster<Float>& cluster, const Receiver<Float>& receiver,
                               Mask one_sided) {
  const Vec away = receiver.position - cluster.center;
  const Float distance2 = dot(away, away);
  const Float along = dot(away, cluster.axis);
  const Float across = safe_sqrt(distance2 - square(along));
  // Both cosines are bounded times the distance: the first over the cone, the second over the ball.
  const Float distance = sqrt(distance2);
  const Float leaving = select(along >= cluster.cos_spread * distance, distance,
                               along * cluster.cos_spread + across * cluster.sin_spread);
  const Float height = -dot(away, receiver.normal);
  const Float arriving = select(
      one_sided, max(height, 0.0f) + 0.25f * clamp(height + cluster.radius, 0.0f, cluster.radius),
      distance + cluster.radius);
  const Float falloff = 1.0f / max(distance2 + cluster.variance, 1e-30f);
  return (max(leaving + cluster.slack, 0.0f) * arriving * falloff) * (cluster.intensity * falloff);
}

struct Odds {
  Float left, right;
};

DELRAY_INLINE Odds odds_at(const LightFork<Float>& fork, const Receiver<Float>& receiver) {
  const Mask one_sided = dot(receiver.normal, receiver.normal) > 0.0f;
  const Float left = importance(fork.left, receiver, one_sided);
  const Float right = importance(fork.right, receiver, one_sided);
  const Float chance = left / (left + right);
  // The margin keeps a faint side within reach of a 24-bit random number.
  const Float odds =
      select((left > 0.0f) & (right > 0.0f), clamp(chance, 0x1p-12f, 1.0f - 0x1p-12f), chance);
  const Mask lit = chance >= 0.0f;
  return {only(lit, odds), only(lit, 1.0f - odds)};
}

}  // namespace

EmitterChoice choose_emitter(const LightTree& tree, const Receiver<Float>& receiver, Float& u) {
  Int child = tree.forks.empty() ? -1 : 0;
  Float probability = 1.0f;
  for (Mask descending = child >= 0; any(descending); descending = child >= 0) {
    const LightFork<Float> fork = load(tree.forks.data(), max(child, 0));
    const Odds odds = odds_at(fork, receiver);
    Float rest = u;
    const Mask left = choose(rest, odds.left);
    u = select(descending, rest, u);
    probability *= select(descending, select(left, odds.left, odds.right), 1.0f);
    child = select(descending, select(left, fork.left_child, fork.right_child), child);
  }
  return {-1 - child, probability};
}

Float emitter_probability(const LightTree& tree, const Receiver<Float>& receiver, Int emitter) {
  Int branch = gather(tree.branches.data(), emitter);
  Float probability = 1.0f;
  for (Mask rising = branch >= 0; any(rising); rising = branch >= 0) {
    const LightFork<Float> fork = load(tree.forks.data(), max(branch, 0) >> 1);
    const Odds odds = odds_at(fork, receiver);
    probability *= select(rising, select(has(branch, 1), odds.right, odds.left), 1.0f);
    branch = select(rising, fork.branch, branch);
  }
  return probability;
}

}  // namespace delray::DELRAY_ISA
