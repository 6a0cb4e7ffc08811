#include "reconstruct/unbiased.h"

#include <array>

#include "core/text.h"
#include "poisson/cross_weighted.h"
#include "reconstruct/prepare.h"

namespace delray {
namespace {

constexpr Needs kNeeds{
    .primal = true, .primal_variance = true, .gradients = true, .gradient_variances = true};

constexpr std::array<std::pair<const char*, Image Frame::*>, 7> kHalfLayers{
    {{"primal", &Frame::primal},
     {"mixed_primal", &Frame::mixed_primal},
     {"dx", &Frame::dx},
     {"dy", &Frame::dy},
     {"primal_variance", &Frame::primal_variance},
     {"dx_variance", &Frame::dx_variance},
     {"dy_variance", &Frame::dy_variance}}};

std::string layer_name(int half, const char* layer) {
  return fmt::format("half{}_{}", half + 1, layer);
}

Image solve(const Prepared& data, const Prepared& guide) {
  const Grid &a = data.buffers().primal, &b = guide.buffers().primal;
  if (a.width() != b.width() || a.height() != b.height()) {
    throw Error("one half is {}x{}, but the other is {}x{}", a.width(), a.height(), b.width(),
                b.height());
  }
  return data.final_image(DELRAY_DISPATCH(solve_cross_weighted)(data.buffers(), guide.buffers()));
}

}  // namespace

Image solve_unbiased(const Frame& data, const Frame& guide, const Notify& notify) {
  return solve({data, kNeeds, "unbiased", notify}, {guide, kNeeds, "unbiased", {}});
}

Image reconstruct_unbiased(const Frame& first, const Frame& second, const Notify& notify) {
  const Prepared a(first, kNeeds, "unbiased", notify), b(second, kNeeds, "unbiased", notify);
  Image image = solve(a, b);
  const Image other = solve(b, a);
  const float share = b.buffers().spp / (a.buffers().spp + b.buffers().spp);
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        image.at(c, x, y) += share * (other.at(c, x, y) - image.at(c, x, y));
      }
    }
  }
  return image;
}

void keep_halves(Frame& whole, const Frame& first, const Frame& second) {
  for (const auto& [name, layer] : kHalfLayers) {
    if ((first.*layer).empty() || (second.*layer).empty()) continue;
    whole.extra_layers[layer_name(0, name)] = first.*layer;
    whole.extra_layers[layer_name(1, name)] = second.*layer;
  }
  whole.settings["half1_spp"] = std::to_string(first.spp());
}

Image reconstruct_kept_halves(const Frame& whole, const Notify& notify) {
  const auto count = whole.settings.find("half1_spp");
  if (count == whole.settings.end() || !whole.extra_layers.contains(layer_name(0, "primal"))) {
    throw Error(
        "unbiased needs two independent halves of the samples, which this frame does not hold: "
        "render with --reconstruct unbiased, or use l2, which is unbiased too");
  }
  const int64_t first_spp = parse_number<int64_t>(count->second).value_or(0);
  std::array<Frame, 2> halves;
  for (int half = 0; half < 2; ++half) {
    halves[half].samples = {{0, half == 0 ? first_spp : whole.spp() - first_spp}};
    halves[half].emission = whole.emission;
    for (const auto& [name, layer] : kHalfLayers) {
      const auto found = whole.extra_layers.find(layer_name(half, name));
      if (found != whole.extra_layers.end()) halves[half].*layer = found->second;
    }
  }
  return reconstruct_unbiased(halves[0], halves[1], notify);
}

}  // namespace delray
