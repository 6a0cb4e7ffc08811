#include "pipeline/frame_sum.h"

#include <algorithm>

#include "blur/blur.h"
#include "core/error.h"
#include "core/threads.h"
#include "image/frame_file.h"
#include "pipeline/batches.h"
#include "pipeline/error_bars.h"
#include "pipeline/layers.h"
#include "transport/tracer.h"

namespace delray {
namespace {

// Adds the means of m samples to those of n, with their variances if there are any.
void add_layer(Image& means, Image& variances, double n, const Image& other_means,
               const Image& other_variances, double m) {
  const auto spread_channels = variances.empty() ? 0 : means.channels();
  if (means.channels() != other_means.channels() || variances.channels() != spread_channels ||
      other_variances.channels() != spread_channels) {
    throw Error("the frames do not hold the same layers");
  }
  const double total = n + m, pairs = total * (total - 1);
  const double share = m / total, own_weight = n * (n - 1) / pairs,
               other_weight = m * (m - 1) / pairs, gap_weight = n * share / pairs;
  const int width = means.width();
  parallel_blocks(means.height(), 16, [&](int begin, int end) {
    for (int c = 0; c < means.channels(); ++c) {
      for (int y = begin; y < end; ++y) {
        float* mean = means.row(c, y);
        const float* other = other_means.row(c, y);
        if (!variances.empty()) {
          // Chan's update. A variance of the mean times n (n - 1) is the sum of squared deviations.
          float* variance = variances.row(c, y);
          const float* other_variance = other_variances.row(c, y);
          for (int x = 0; x < width; ++x) {
            const double gap = double(other[x]) - mean[x];
            variance[x] = float(own_weight * variance[x] + other_weight * other_variance[x] +
                                gap_weight * gap * gap);
          }
        }
        for (int x = 0; x < width; ++x) mean[x] = float((1 - share) * mean[x] + share * other[x]);
      }
    }
  });
}

void add_means(Image& means, double n, const Image& other, double m) {
  Image none;
  add_layer(means, none, n, other, none, m);
}

void add_raw_layers(Frame& sum, double n, Frame& other, double m) {
  if (m == 0) return;
  if (n == 0) {
    for (const RawLayer& layer : kRawLayers) sum.*layer.image = std::move(other.*layer.image);
    return;
  }
  using Pair = std::pair<Image Frame::*, Image Frame::*>;
  for (const auto& [mean, variance] :
       {Pair{&Frame::primal, &Frame::primal_variance}, Pair{&Frame::dx, &Frame::dx_variance},
        Pair{&Frame::dy, &Frame::dy_variance}, Pair{&Frame::albedo, &Frame::albedo_variance},
        Pair{&Frame::normal, &Frame::normal_variance}}) {
    add_layer(sum.*mean, sum.*variance, n, other.*mean, other.*variance, m);
  }
  for (const auto mean : {&Frame::emission, &Frame::mixed_primal, &Frame::depth}) {
    add_means(sum.*mean, n, other.*mean, m);
  }
}

void add_sampled_layers(Frame& sum, Frame& other) {
  const auto n = double(sum.spp()), m = double(other.spp());
  add_raw_layers(sum, n, other, m);
  if (sequence_of(sum) != Sequence::plain) {
    for (const Part& part : parts()) {
      Frame own = part.take(sum), added = part.take(other);
      add_raw_layers(own, double(part.spp(sum.samples)), added, double(part.spp(other.samples)));
      part.put(sum, std::move(own));
    }
  }
  std::erase_if(sum.extra_layers, [&](const auto& layer) {
    return !is_part_layer(layer.first) && !other.extra_layers.contains(layer.first);
  });
  for (auto& [name, image] : sum.extra_layers) {
    if (!is_part_layer(name)) add_means(image, n, other.extra_layers.at(name), m);
  }
}

void drop_derived(Frame& frame) {
  frame.color = {};
  std::erase_if(frame.extra_layers, [](const auto& layer) {
    return !layer.first.starts_with(coverage_layer("")) && !is_part_layer(layer.first) &&
           layer.first != kExpectedEmissionLayer;
  });
  frame.seconds = {{"render", frame.seconds["render"]}};
}

std::string scene_difference(const Frame& a, const std::string& name_a, const Frame& b,
                             const std::string& name_b) {
  if (setting(a, kOverridesSetting) != setting(b, kOverridesSetting)) {
    return fmt::format("--set and --resolution give \"{}\" in {} but \"{}\" in {}",
                       setting(a, kOverridesSetting), name_a, setting(b, kOverridesSetting),
                       name_b);
  }
  if (setting(a, kSceneFileSetting) != setting(b, kSceneFileSetting)) {
    return fmt::format("the scene file has changed between {} and {}", name_a, name_b);
  }
  return fmt::format(
      "a mesh, material library or texture of the scene has changed between {} and {}, or two "
      "releases of delray read it differently",
      name_a, name_b);
}

Frame addable(const std::filesystem::path& path, Frame frame, bool raw) {
  if (!raw) {
    throw Error("{} holds no raw layers: it was written with --layers color", path.string());
  }
  if (frame.scene_hash.empty() || frame.spp() == 0) {
    throw Error("{} was made from separate buffers, and does not say what it sampled",
                path.string());
  }
  std::erase_if(frame.samples, [](const SampleRange& range) { return range.begin == range.end; });
  frame.samples = joined(frame.samples);
  if (frame.samples.back().end > kMaxSamples) {
    throw Error("{} claims samples past the last, {}", path.string(), kMaxSamples - 1);
  }
  return frame;
}

}  // namespace

Frame read_raw_frame(const std::filesystem::path& path) {
  Frame frame = read_frame(path);
  const bool raw = !frame.primal.empty();
  return addable(path, std::move(frame), raw);
}

Frame read_raw_header(const std::filesystem::path& path) {
  return addable(path, read_frame_header(path), holding_of(path).raw);
}

void require_compatible(const Frame& a, const std::string& name_a, const Frame& b,
                        const std::string& name_b, const std::string& seed_advice) {
  const auto require = [&](const char* what, const auto& describe, const std::string& advice = {}) {
    if (describe(a) == describe(b)) return;
    throw Error("{} is {} in {} but {} in {}{}{}", what, describe(a), name_a, describe(b), name_b,
                advice.empty() ? "" : ": ", advice);
  };
  require("the kind of frame", [](const Frame& frame) -> std::string {
    constexpr std::array kKinds = {"a render", "a render for --reconstruct unbiased",
                                   "a reference"};
    return kKinds.at(size_t(sequence_of(frame)));
  });
  require("the resolution", [](const Frame& frame) {
    return fmt::format("{}x{}", frame.full_width, frame.full_height);
  });
  require("the crop", [](const Frame& frame) {
    const Window& window = frame.window;
    return fmt::format("{},{},{},{}", window.x, window.y, window.width, window.height);
  });
  require("the seed", [](const Frame& frame) { return frame.seed; }, seed_advice);
  require("the integrator", [](const Frame& frame) { return setting(frame, "integrator"); });
  if (a.scene_hash != b.scene_hash) throw Error("{}", scene_difference(a, name_a, b, name_b));
  if (!same_rules(a, b)) {
    throw Error("{}, so its samples can't be mixed with those of {}",
                describe_outdated(is_outdated(a, b) ? name_a : name_b),
                is_outdated(a, b) ? name_b : name_a);
  }
  try {
    joined(a.samples, b.samples);
  } catch (const Error& overlap) {
    throw Error("{} and {} overlap: {}", name_a, name_b, overlap.what());
  }
}

void add_frame(Frame& sum, Frame other) {
  std::vector<SampleRange> ranges = joined(sum.samples, other.samples);
  drop_derived(other);
  if (sum.samples.empty()) {
    sum = std::move(other);
  } else {
    drop_derived(sum);
    // It belongs to the scene rather than to the samples, so either frame's will do.
    auto expected = sum.extra_layers.extract(kExpectedEmissionLayer);
    if (!expected) expected = other.extra_layers.extract(kExpectedEmissionLayer);
    add_sampled_layers(sum, other);
    sum.extra_layers.insert(std::move(expected));
    sum.settings.insert(other.settings.extract(kRulesSetting));  // a frame of 0.1 has none
    sum.seconds["render"] += other.seconds["render"];
    for (const char* key : {kRaysSetting, kBadSamplesSetting}) {
      add_to_tally(sum, key, tally(other, key));
    }
  }
  sum.samples = std::move(ranges);
  // The method `unbiased` averages the halves by this count.
  if (sequence_of(sum) != Sequence::plain) {
    sum.settings["half1_spp"] = std::to_string(parts().front().spp(sum.samples));
  }
}

std::vector<SampleRange> joined(std::vector<SampleRange> ranges,
                                const std::vector<SampleRange>& more) {
  ranges.insert(ranges.end(), more.begin(), more.end());
  std::ranges::sort(ranges, {}, &SampleRange::begin);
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

std::vector<SampleRange> missing_samples(SampleRange wanted, const std::vector<SampleRange>& have) {
  std::vector<SampleRange> missing;
  for (const SampleRange& range : joined(have)) {
    const int64_t end = std::min(range.begin, wanted.end);
    if (wanted.begin < end) missing.push_back({wanted.begin, end});
    wanted.begin = std::max(wanted.begin, range.end);
  }
  if (wanted.begin < wanted.end) missing.push_back(wanted);
  return missing;
}

int64_t count_samples(const std::vector<SampleRange>& ranges) {
  int64_t count = 0;
  for (const SampleRange& range : ranges) count += range.end - range.begin;
  return count;
}

}  // namespace delray
