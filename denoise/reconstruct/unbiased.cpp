#include "reconstruct/unbiased.h"

#include "frame/batches.h"
#include "poisson/cross_weighted.h"
#include "reconstruct/prepare.h"

namespace delray {
namespace {

constexpr Needs kNeeds{
    .primal = true, .primal_variance = true, .gradients = true, .gradient_variances = true};

Image solve(const Prepared& data, const Prepared& guide) {
  const Grid &a = data.buffers().primal, &b = guide.buffers().primal;
  if (a.width() != b.width() || a.height() != b.height()) {
    throw Error("one half is {}x{}, but the other is {}x{}", a.width(), a.height(), b.width(),
                b.height());
  }
  return data.final_image(DELRAY_DISPATCH(solve_cross_weighted)(data.buffers(), guide.buffers()));
}

}  // namespace

Image solve_unbiased(const LayerView& data, const LayerView& guide, const Notify& notify) {
  return solve({data, kNeeds, "unbiased", notify}, {guide, kNeeds, "unbiased", {}});
}

Image reconstruct_unbiased(const LayerView& first, const LayerView& second, const Notify& notify) {
  const Prepared a(first, kNeeds, "unbiased", notify), b(second, kNeeds, "unbiased", notify);
  Image image = solve(a, b);
  const Image other = solve(b, a);
  const float fraction = b.buffers().spp / (a.buffers().spp + b.buffers().spp);
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        image.at(c, x, y) += fraction * (other.at(c, x, y) - image.at(c, x, y));
      }
    }
  }
  return image;
}

Image reconstruct_unbiased(const Frame& frame, const Notify& notify) {
  if (frame.sequence == Sequence::plain || frame.halves[0].primal.empty()) {
    throw Error(
        "unbiased needs two independent halves of the samples, which this frame does not hold: "
        "render with --reconstruct unbiased, or use l2, which is unbiased too");
  }
  LayerView first = view_of_half(frame, 0), second = view_of_half(frame, 1);
  // Emission takes no part in the solve, so the halves need none of their own.
  first.take(&Frame::emission, frame);
  second.take(&Frame::emission, frame);
  return reconstruct_unbiased(first, second, notify);
}

LayerView view_of_half(const Frame& frame, int half) {
  return {frame.halves.at(half), half_spp(frame.samples, half)};
}

}  // namespace delray
