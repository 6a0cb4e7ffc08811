#include "shading/light_tree.h"

#include <algorithm>
#include <numbers>
#include <span>

namespace delray {
namespace {

struct Item {
  int index;
  Vec3d center, normal;  // no normal for a light that shines all round
  double radius, variance, intensity;
};

Item describe(const Emitter<float>& emitter, int index) {
  const Vec3d a = Vec3d::from(emitter.edge1), b = Vec3d::from(emitter.edge2);
  const double radiance = mean(emitter.radiance.constant);
  Item item{index,         Vec3d::from(emitter.position), Vec3d::from(emitter.normal), length(a),
            dot(a, a) / 2, radiance * emitter.area};
  switch (EmitterKind(emitter.kind)) {
    case EmitterKind::triangle:
      item.center += (a + b) / 3.0;
      item.radius = std::max({length(a + b), length(2.0 * a - b), length(2.0 * b - a)}) / 3;
      item.variance = (dot(a, a) + dot(b, b) - dot(a, b)) / 18;
      break;
    case EmitterKind::parallelogram:
      item.center += (a + b) / 2.0;
      item.radius = std::max(length(a + b), length(a - b)) / 2;
      item.variance = (dot(a, a) + dot(b, b)) / 12;
      break;
    case EmitterKind::disk:
      break;
    case EmitterKind::sphere:
      item.normal = {};
      item.intensity /= 4;
      break;
    case EmitterKind::point:
      item.normal = {};
      item.intensity = radiance;
      break;
  }
  item.intensity = std::max(item.intensity, 1e-30);
  return item;
}

LightCluster<float> cluster_of(std::span<const Item> items) {
  Vec3d center{}, axis{};
  double intensity = 0;
  for (const Item& item : items) {
    center += item.center * item.intensity;
    axis += item.normal;
    intensity += item.intensity;
  }
  center /= intensity;
  axis = length(axis) > 1e-6 ? normalize(axis) : Vec3d{0, 0, 1};
  double radius = 0, variance = 0, slack = 0, cosine = 1;
  for (const Item& item : items) {
    const Vec3d away = center - item.center;
    const bool all_round = dot(item.normal, item.normal) == 0;
    radius = std::max(radius, length(away) + item.radius);
    variance += (dot(away, away) + item.variance) * item.intensity / intensity;
    slack = std::max(slack, all_round ? length(away) : dot(item.normal, away));
    cosine = std::min(cosine, all_round ? -1 : std::max(-1.0, dot(axis, normalize(item.normal))));
  }
  return {Vec3f::from(center),
          float(radius),
          Vec3f::from(axis),
          float(cosine),
          float(std::sqrt(1 - cosine * cosine)),
          float(slack),
          float(variance),
          float(intensity)};
}

// Clusters that are bright, large or face many ways make for poor guesses.
double cost_of(std::span<const Item> items) {
  const LightCluster<float> cluster = cluster_of(items);
  const double directions = 1 + 3 * std::acos(cluster.cos_spread) / std::numbers::pi;
  return double(cluster.intensity) * cluster.radius * cluster.radius * directions;
}

// Orders the items and returns how many go left. Tries the middle of each coordinate of position
// and normal.
size_t split(std::span<Item> items) {
  const auto cut = [&](int axis) {
    const auto key = [&](const Item& item) {
      return axis < 3 ? item.center[axis] : item.normal[axis - 3];
    };
    const auto [low, high] = std::minmax_element(
        items.begin(), items.end(), [&](const Item& a, const Item& b) { return key(a) < key(b); });
    const double middle = (key(*low) + key(*high)) / 2;
    const auto is_left = [&](const Item& item) { return key(item) < middle; };
    return size_t(std::partition(items.begin(), items.end(), is_left) - items.begin());
  };
  int best_axis = kNone;
  double best_cost = 0;
  for (int axis = 0; axis < 6; ++axis) {
    const size_t count = cut(axis);
    if (count == 0) continue;
    const double cost = cost_of(items.first(count)) + cost_of(items.subspan(count));
    if (best_axis == kNone || cost < best_cost) {
      best_axis = axis;
      best_cost = cost;
    }
  }
  return best_axis == kNone ? items.size() / 2 : cut(best_axis);
}

int build(LightTree& tree, std::span<Item> items, int branch) {
  if (items.size() == 1) {
    tree.branches[items[0].index] = branch;
    return -1 - items[0].index;
  }
  const int index = int(tree.forks.size());
  tree.forks.emplace_back();
  const size_t count = split(items);
  const std::span<Item> left = items.first(count), right = items.subspan(count);
  const LightFork<float> fork{cluster_of(left), cluster_of(right), build(tree, left, 2 * index),
                              build(tree, right, 2 * index + 1), branch};
  tree.forks[index] = fork;
  return index;
}

}  // namespace

LightTree::LightTree(const std::vector<Emitter<float>>& emitters) : branches(emitters.size()) {
  std::vector<Item> items(emitters.size());
  for (size_t i = 0; i < items.size(); ++i) items[i] = describe(emitters[i], int(i));
  if (!items.empty()) build(*this, items, kNone);
}

}  // namespace delray
