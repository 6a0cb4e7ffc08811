#include "frame/frame_sum.h"

#include <algorithm>

#include "core/error.h"
#include "core/threads.h"
#include "frame/batches.h"
#include "frame/frame_file.h"
#include "frame/header_text.h"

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
  const double fraction = m / total, own_weight = n * (n - 1) / pairs,
               other_weight = m * (m - 1) / pairs, gap_weight = n * fraction / pairs;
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
        for (int x = 0; x < width; ++x)
          mean[x] = float((1 - fraction) * mean[x] + fraction * other[x]);
      }
    }
  });
}

void add_means(Image& means, double n, const Image& other, double m) {
  Image none;
  add_layer(means, none, n, other, none, m);
}

// Adds the layer `mean` of m samples, with its variance, to that of n.
void add_mean(const Layer& mean, LayerSet& sum, double n, const LayerSet& other, double m) {
  const Layer* variance = variance_of(mean);
  // Frames of another release may lack a layer. If no method reads it, the sum can do without.
  if (!mean.is_buffer() && ((sum.*mean.image).empty() || (other.*mean.image).empty())) {
    sum.*mean.image = {};
    if (variance != nullptr) sum.*variance->image = {};
  } else if (variance != nullptr) {
    add_layer(sum.*mean.image, sum.*variance->image, n, other.*mean.image, other.*variance->image,
              m);
  } else {
    add_means(sum.*mean.image, n, other.*mean.image, m);
  }
}

void add_layers(LayerSet& sum, int64_t n, LayerSet& other, int64_t m) {
  if (m == 0) return;
  for (const Layer& layer : kLayerTable) {
    Image& own = sum.*layer.image;
    if (n == 0 || (layer.adding == Layer::Adding::either && own.empty())) {
      own = std::move(other.*layer.image);
    } else if (layer.adding == Layer::Adding::mean) {
      add_mean(layer, sum, double(n), other, double(m));
    }
  }
}

void add_images(Frame& sum, Frame& other) {
  add_layers(sum, sum.spp(), other, other.spp());
  if (sum.sequence != Sequence::plain) {
    for (int half = 0; half < 2; ++half) {
      add_layers(sum.halves[half], half_spp(sum.samples, half), other.halves[half],
                 half_spp(other.samples, half));
    }
    for (int batch = 0; batch < kBatches; ++batch) {
      add_layers(sum.batches[batch], batch_spp(sum.samples, batch), other.batches[batch],
                 batch_spp(other.samples, batch));
    }
  }
  std::erase_if(sum.extra_layers,
                [&](const auto& layer) { return !other.extra_layers.contains(layer.first); });
  for (auto& [name, image] : sum.extra_layers) {
    add_means(image, double(sum.spp()), other.extra_layers.at(name), double(other.spp()));
  }
}

void drop_derived(Frame& frame) {
  for (const Layer& layer : kLayerTable) {
    if (layer.adding == Layer::Adding::dropped) frame.*layer.image = {};
  }
  std::erase_if(frame.extra_layers, [](const auto& layer) { return !covered_object(layer.first); });
  const double traced = frame.render_seconds();
  frame.seconds = {};
  frame.seconds.render = traced;
}

// A file may claim any count, so this wraps round rather than overflows.
void add_count(int64_t& total, int64_t count) {
  total = int64_t(uint64_t(total) + uint64_t(count));
}

std::string scene_difference(const FrameHeader& a, const std::string& name_a, const FrameHeader& b,
                             const std::string& name_b) {
  const std::string set_a = a.overrides.value_or(""), set_b = b.overrides.value_or("");
  if (set_a != set_b) {
    return fmt::format("--set and --resolution give \"{}\" in {} but \"{}\" in {}", set_a, name_a,
                       set_b, name_b);
  }
  if (a.scene_digest != b.scene_digest) {
    return fmt::format("the scene file has changed between {} and {}", name_a, name_b);
  }
  return fmt::format(
      "a mesh, material library or texture of the scene has changed between {} and {}, or two "
      "releases of delray read it differently",
      name_a, name_b);
}

// Throws unless samples can be added to the frame, and puts its own in order.
void make_addable(const std::filesystem::path& path, FrameHeader& frame, bool raw) {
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
}

}  // namespace

Frame read_raw_frame(const std::filesystem::path& path) {
  Frame frame = read_frame(path);
  make_addable(path, frame, !frame.primal.empty());
  return frame;
}

FrameHeader read_raw_header(const std::filesystem::path& path) {
  FrameHeader header = read_frame_header(path);
  make_addable(path, header, holding_of(path).raw);
  return header;
}

void require_compatible(const FrameHeader& a, const std::string& name_a, const FrameHeader& b,
                        const std::string& name_b, const std::string& seed_advice) {
  const auto require = [&](const char* what, const auto& describe, const std::string& advice = {}) {
    if (describe(a) == describe(b)) return;
    throw Error("{} is {} in {} but {} in {}{}{}", what, describe(a), name_a, describe(b), name_b,
                advice.empty() ? "" : ": ", advice);
  };
  require("the kind of frame", [](const FrameHeader& frame) -> std::string {
    constexpr std::array kKinds = {"a render", "a render for --reconstruct unbiased",
                                   "a reference"};
    return kKinds.at(size_t(frame.sequence));
  });
  require("the resolution", [](const FrameHeader& frame) {
    return fmt::format("{}x{}", frame.full_width, frame.full_height);
  });
  require("the crop", [](const FrameHeader& frame) {
    const Window& window = frame.window;
    return fmt::format("{},{},{},{}", window.x, window.y, window.width, window.height);
  });
  require("the seed", [](const FrameHeader& frame) { return frame.seed; }, seed_advice);
  require("the integrator", [](const FrameHeader& frame) {
    return frame.integrator ? name_of(*frame.integrator) : "unknown";
  });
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
    add_images(sum, other);
    if (!sum.rules) sum.rules = other.rules;
    sum.seconds.render = sum.render_seconds() + other.render_seconds();
    add_count(sum.rays, other.rays);
    add_count(sum.bad_samples, other.bad_samples);
  }
  sum.samples = std::move(ranges);
}

}  // namespace delray
