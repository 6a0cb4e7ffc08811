#include <algorithm>

#include "filtering/pilot.h"
#include "grid/smooth.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kWindow = 2 * kPilotRadius + 1;
constexpr int kPatchRadius = 3, kPatchRows = 2 * kPatchRadius + 1;
// A tile's rows of patch distances stay in the processor's nearest caches.
constexpr int kTile = 64;
constexpr int kLine = kTile + 16;

// A feature as the distance reads it: its value, its variance, and the scale of its differences.
constexpr int kNoise = 3, kScale = 4, kFeatureChannels = 5;

Grid pack_features(const Feature& albedo, const Feature& normal) {
  Grid pack(albedo.value.width(), albedo.value.height(), 2 * kFeatureChannels);
  for_each_spot(pack, [&](Spot at) {
    int first = 0;
    for (const Feature* feature : {&albedo, &normal}) {
      const Float3 own = load3(feature->value, at);
      Float steepness = 0.0f;
      for (int axis = 0; axis < 2; ++axis) {
        const auto side = [&](Spot other) {
          return select(inside(pack, other), Float(0.5f), 0.0f) *
                 (load3(feature->value, other) - own);
        };
        const Float3 slope = side(at.next(axis)) - side(at.previous(axis));
        steepness += dot(slope, slope);
      }
      const Float noise = load(feature->variance, at);
      store(pack, at, own, first);
      store(pack, at, noise, first + kNoise);
      store(pack, at, 0.6f * 0.6f * max(max(noise, steepness), 1e-3f), first + kScale);
      first += kFeatureChannels;
    }
  });
  return pack;
}

DELRAY_INLINE Float feature_distance(const float* own, const float* other, ptrdiff_t plane) {
  const auto p = [&](int c) { return Float::load(own + c * plane); };
  const auto q = [&](int c) { return Float::load(other + c * plane); };
  const Float3 difference{q(0) - p(0), q(1) - p(1), q(2) - p(2)};
  return (dot(difference, difference) - p(kNoise) - min(p(kNoise), q(kNoise))) /
         (p(kScale) + q(kScale));
}

// Filters one tile, taking the window a row at a time. Distances between single pixels are kept for
// the last kPatchRows rows, and are summed into those between patches.
class TileFilter {
 public:
  TileFilter(const Grid& color, const Grid& variance, const Grid& features, Spot corner)
      : color_(color),
        variance_(variance),
        features_(features),
        corner_(corner),
        width_(std::min(kTile, color.width() - corner.x)),
        height_(std::min(kTile, color.height() - corner.y)) {}

  void run(Candidates& candidates) {
    for (int down = -kPilotRadius; down <= kPilotRadius; ++down) {
      for (int y = -kPatchRadius; y < height_ + kPatchRadius; ++y) {
        measure_pixels(y, down);
        const int ready = y - kPatchRadius, source = corner_.y + ready + down;
        if (ready < 0 || source < 0 || source >= color_.height()) continue;
        sum_columns(ready);
        for (int x = 0; x < width_; x += kLanes) gather_row(x, ready, down);
      }
    }
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; x += kLanes) finish(x, y, candidates);
    }
  }

 private:
  struct Sum {
    Float3 color = Float3::all(0.0f);
    Float weight = 0.0f, largest = 0.0f;

    DELRAY_INLINE void add(Float own_weight, const Float3& value) {
      color += own_weight * value;
      weight += own_weight;
      largest = max(largest, own_weight);
    }
  };
  using Sums = std::array<Sum, 3>;
  // One line for each step sideways. Lines start kPatchRadius left of the tile.
  using Lines = std::array<std::array<float, kLine>, kWindow>;

  Lines& pixel_distances(int y) { return recent_[(y + kPatchRows) % kPatchRows]; }
  Sums& sums(int x, int y) { return sums_[(y * kTile + x) / kLanes]; }

  void measure_pixels(int y, int down) {
    Lines& lines = pixel_distances(y);
    const ptrdiff_t plane = color_.plane();
    for (int x = 0; x < width_ + 2 * kPatchRadius; x += kLanes) {
      const Spot at = corner_.moved(x - kPatchRadius, y);
      const Mask usable = inside(color_, at) & inside(color_, at.moved(0, down));
      if (!any(usable)) {
        for (auto& line : lines) Float(0.0f).store(&line[x]);
        continue;
      }
      const Float3 own = load3(color_, at), own_noise = load3(variance_, at);
      const float* color = color_.row(0, at.y + down) + at.x - kPilotRadius;
      const float* variance = variance_.row(0, at.y + down) + at.x - kPilotRadius;
      for (int step = 0; step < kWindow; ++step) {
        Float sum = 0.0f;
        for (int c = 0; c < 3; ++c) {
          const Float noise = Float::load(variance + c * plane + step);
          sum += (square(Float::load(color + c * plane + step) - own[c]) - own_noise[c] -
                  min(own_noise[c], noise)) /
                 (1e-10f + 0.45f * 0.45f * (own_noise[c] + noise));
        }
        select(usable & inside(color_, at.moved(step - kPilotRadius, 0)), sum, 0.0f)
            .store(&lines[step][x]);
      }
    }
  }

  void sum_columns(int y) {
    std::array<const Lines*, kPatchRows> rows{};
    for (int k = 0; k < kPatchRows; ++k) rows[k] = &pixel_distances(y + k - kPatchRadius);
    const int count = width_ + 2 * kPatchRadius;
    for (int step = 0; step < kWindow; ++step) {
      for (int x = 0; x < count; x += kLanes) {
        const auto row = [&](int k) { return Float::load(&(*rows[k])[step][x]); };
        const Float three = row(2) + row(3) + row(4);
        three.store(&short_columns_[step][x]);
        ((row(0) + row(1)) + (row(5) + row(6)) + three).store(&tall_columns_[step][x]);
      }
    }
  }

  void gather_row(int x, int y, int down) {
    const Spot at = corner_.moved(x, y);
    const ptrdiff_t plane = color_.plane();
    const float* own = features_.row(0, at.y) + at.x;
    const float* others = features_.row(0, at.y + down) + at.x - kPilotRadius;
    std::array<Float, kWindow> by_features;
    for (int step = 0; step < kWindow; ++step) {
      const ptrdiff_t normal = kFeatureChannels * plane;
      const Float distance = max(feature_distance(own, others + step, plane),
                                 feature_distance(own + normal, others + normal + step, plane));
      by_features[step] =
          select(inside(color_, at.moved(step - kPilotRadius, 0)), falloff(distance), 0.0f);
    }
    if (down == 0) by_features[kPilotRadius] = 0.0f;

    const float* color = color_.row(0, at.y + down) + at.x - kPilotRadius;
    const auto gather = [&](Sum& total, const auto& weight) {
      Sum sum = total;
      for (int step = 0; step < kWindow; ++step) {
        const float* tap = color + step;
        sum.add(weight(step),
                {Float::load(tap), Float::load(tap + plane), Float::load(tap + 2 * plane)});
      }
      total = sum;
    };
    gather(sums(x, y)[0], [&](int step) {
      const auto column = [&](int k) { return Float::load(&short_columns_[step][x + k]); };
      return min(by_features[step], falloff((column(2) + column(3) + column(4)) * (1.0f / 27)));
    });
    gather(sums(x, y)[1], [&](int step) {
      const auto column = [&](int k) { return Float::load(&tall_columns_[step][x + k]); };
      const Float sum =
          (column(0) + column(1)) + (column(2) + column(3)) + (column(4) + column(5) + column(6));
      return min(by_features[step], falloff(sum * (1.0f / 147)));
    });
    gather(sums(x, y)[2], [&](int step) { return by_features[step]; });
  }

  void finish(int x, int y, Candidates& candidates) {
    const Spot at = corner_.moved(x, y);
    for (int k = 0; k < 3; ++k) {
      Sum sum = sums(x, y)[k];
      // A pixel that is like no other keeps its value, so the filter converges.
      const Float own = max(sum.largest, 1e-4f);
      sum.add(own, load3(color_, at));
      store(candidates[k], at, sum.color * (1.0f / sum.weight));
      store(candidates[k], at, own / sum.weight, 3);
    }
  }

  const Grid &color_, &variance_, &features_;
  Spot corner_;
  int width_, height_;
  alignas(64) std::array<Lines, kPatchRows> recent_{};
  alignas(64) Lines short_columns_{}, tall_columns_{};
  std::array<Sums, kTile * kTile / kLanes> sums_;
};

}  // namespace

Candidates filter_candidates(const Grid& color, const Grid& variance, const Feature& albedo,
                             const Feature& normal) {
  const Grid features = pack_features(albedo, normal);
  Candidates candidates;
  for (Grid& candidate : candidates) candidate = Grid(color.width(), color.height(), 4);
  const int columns = (color.width() + kTile - 1) / kTile;
  parallel_for(columns * ((color.height() + kTile - 1) / kTile), [&](int tile) {
    const Spot corner{tile % columns * kTile, tile / columns * kTile};
    std::make_unique<TileFilter>(color, variance, features, corner)->run(candidates);
  });
  return candidates;
}

Pilot choose_pilot(const Candidates& candidates, const Grid& color, const Grid& variance) {
  const Grid risk =
      smooth(make_grid(color,
                       [&](Spot at) {
                         Float3 result;
                         for (int k = 0; k < 3; ++k) {
                           const Float3 change = load3(candidates[k], at) - load3(color, at);
                           result[k] =
                               dot(change, change) + total(load3(variance, at)) *
                                                         (2.0f * load(candidates[k], at, 3) - 1.0f);
                         }
                         return result;
                       }),
             2);
  Pilot pilot;
  pilot.choice = smooth(make_grid(color,
                                  [&](Spot at) {
                                    const Float3 own = load3(risk, at);
                                    const Float first =
                                        select(own.x <= min(own.y, own.z), Float(1.0f), 0.0f);
                                    const Float second = select(own.y <= own.z, 1.0f - first, 0.0f);
                                    return Float3{first, second, 1.0f - first - second};
                                  }),
                        2);
  pilot.color = make_grid(color, [&](Spot at) {
    const Float3 weight = load3(pilot.choice, at);
    return weight.x * load3(candidates[0], at) + weight.y * load3(candidates[1], at) +
           weight.z * load3(candidates[2], at);
  });
  return pilot;
}

}  // namespace delray::DELRAY_ISA
