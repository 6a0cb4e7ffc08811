#include "pipeline/frame_sum.h"

#include <algorithm>

#include "blur/blur.h"
#include "core/error.h"
#include "core/threads.h"

namespace delray {
namespace {

void add_means(Image& sum, double count, const Image& other, double other_count) {
  parallel_for(sum.height(), [&](int y) {
    for (int c = 0; c < sum.channels(); ++c) {
      for (int x = 0; x < sum.width(); ++x) {
        float& mean = sum.at(c, x, y);
        mean = float((count * mean + other_count * other.at(c, x, y)) / (count + other_count));
      }
    }
  });
}

// Chan's update. A variance of the mean times n (n - 1) is the sum of squared deviations.
void add_moments(Image& means, Image& variances, double n, const Image& other_means,
                 const Image& other_variances, double m) {
  parallel_for(means.height(), [&](int y) {
    for (int c = 0; c < means.channels(); ++c) {
      for (int x = 0; x < means.width(); ++x) {
        const double gap = double(means.at(c, x, y)) - other_means.at(c, x, y);
        const double squares = n * (n - 1) * variances.at(c, x, y) +
                               m * (m - 1) * other_variances.at(c, x, y) +
                               gap * gap * n * m / (n + m);
        variances.at(c, x, y) = float(squares / ((n + m) * (n + m - 1)));
      }
    }
  });
  add_means(means, n, other_means, m);
}

std::vector<SampleRange> coalesced(std::vector<SampleRange> ranges) {
  std::sort(ranges.begin(), ranges.end(),
            [](const SampleRange& a, const SampleRange& b) { return a.begin < b.begin; });
  std::vector<SampleRange> result;
  for (const SampleRange& range : ranges) {
    if (result.empty() || result.back().end < range.begin) {
      result.push_back(range);
    } else if (result.back().end == range.begin) {
      result.back().end = range.end;
    } else {
      throw Error("samples {}:{} would be counted twice", range.begin,
                  std::min(range.end, result.back().end));
    }
  }
  return result;
}

std::string setting(const Frame& frame, const std::string& key) {
  const auto found = frame.settings.find(key);
  return found == frame.settings.end() ? "none" : found->second;
}

}  // namespace

void require_compatible(const Frame& a, const std::string& name_a, const Frame& b,
                        const std::string& name_b) {
  const auto require = [&](const char* what, const auto& describe) {
    if (describe(a) == describe(b)) return;
    throw Error("{} is {} in {} but {} in {}", what, describe(a), name_a, describe(b), name_b);
  };
  require("the resolution", [](const Frame& frame) {
    return fmt::format("{}x{}", frame.full_width, frame.full_height);
  });
  require("the crop", [](const Frame& frame) {
    const Window& window = frame.window;
    return fmt::format("{},{},{},{}", window.x, window.y, window.width, window.height);
  });
  require("the seed", [](const Frame& frame) { return frame.seed; });
  require("the integrator", [](const Frame& frame) { return setting(frame, "integrator"); });
  if (a.scene_hash != b.scene_hash) {
    throw Error(
        "the scene differs between {} and {}: its description, a --set, a mesh or a texture "
        "has changed",
        name_a, name_b);
  }
}

void add_frame(Frame& sum, const Frame& other) {
  const auto n = double(sum.spp()), m = double(other.spp());
  std::vector<SampleRange> ranges = sum.samples;
  ranges.insert(ranges.end(), other.samples.begin(), other.samples.end());
  sum.samples = coalesced(ranges);
  sum.color = {};

  const auto absent = [&](Image Frame::*layer) {
    if ((other.*layer).empty()) sum.*layer = {};
    return (sum.*layer).empty();
  };
  using Pair = std::pair<Image Frame::*, Image Frame::*>;
  for (const Pair& layers :
       {Pair{&Frame::primal, &Frame::primal_variance}, Pair{&Frame::dx, &Frame::dx_variance},
        Pair{&Frame::dy, &Frame::dy_variance}, Pair{&Frame::albedo, &Frame::albedo_variance},
        Pair{&Frame::normal, &Frame::normal_variance}}) {
    if (absent(layers.first) || absent(layers.second)) continue;
    add_moments(sum.*layers.first, sum.*layers.second, n, other.*layers.first, other.*layers.second,
                m);
  }
  for (Image Frame::*layer : {&Frame::emission, &Frame::mixed_primal, &Frame::depth}) {
    if (!absent(layer)) add_means(sum.*layer, n, other.*layer, m);
  }

  // Coverage is a mean too. Other extra layers were derived from the old samples.
  std::map<std::string, Image> coverage;
  for (auto& [name, image] : sum.extra_layers) {
    if (!name.starts_with(coverage_layer("")) || !other.extra_layers.contains(name)) continue;
    add_means(image, n, other.extra_layers.at(name), m);
    coverage[name] = std::move(image);
  }
  sum.extra_layers = std::move(coverage);
  if (other.seconds.contains("render")) sum.seconds["render"] += other.seconds.at("render");
}

std::vector<SampleRange> missing_samples(SampleRange wanted, std::vector<SampleRange> have) {
  std::vector<SampleRange> missing;
  for (const SampleRange& range : coalesced(std::move(have))) {
    const int64_t end = std::min(range.begin, wanted.end);
    if (wanted.begin < end) missing.push_back({wanted.begin, end});
    wanted.begin = std::max(wanted.begin, range.end);
  }
  if (wanted.begin < wanted.end) missing.push_back(wanted);
  return missing;
}

}  // namespace delray
