#include "pipeline/budget.h"

#include <algorithm>

#include "core/allowance.h"

namespace delray {

int frame_channels(const Sampling& sampling, const Reconstruction& method) {
  const bool in_batches = sampling.sequence != Sequence::plain;
  int channels = in_batches ? batch_channels(sampling.gradients) : 0;
  for (const Layer& layer : kLayerTable) {
    if (layer.is_traced(sampling.gradients) || layer.origin == Layer::Origin::finishing ||
        (in_batches && layer.origin == Layer::Origin::error_bars)) {
      channels += layer.channels();
    }
  }
  return channels + int(sampling.objects.size()) + (method.intermediates ? 30 : 0);
}

double finishing_bytes(const Window& window, const Finishing& finishing, Sequence sequence) {
  const Reconstruction& method = finishing.reconstruction;
  const double blurs = Image::bytes(window, finishing.blurs.empty() ? 0 : 12);
  const double error_bars = Image::bytes(window, sequence == Sequence::plain ? 0 : 15);
  return std::max(reconstruction_bytes(window, method) + error_bars, blurs);
}

double render_bytes(const Window& window, const Sampling& sampling, const Finishing& finishing) {
  const double sums = Tracer::bytes(window, sampling);
  const double frame = Image::bytes(window, frame_channels(sampling, finishing.reconstruction));
  const double work = finishing_bytes(window, finishing, sampling.sequence);
  // A large picture's sums are freed before it is reconstructed: see Accumulator::inspect.
  return int64_t(window.width) * window.height > kLargePixels
             ? std::max(sums + 2 * frame, frame + work)
             : sums + 2 * frame + std::max(frame, work);
}

void require_memory_to_render(const Window& window, double bytes) {
  require_memory(bytes, fmt::format("a picture of {}x{}", window.width, window.height),
                 "lower --resolution, or render it in parts with --crop");
}

}  // namespace delray
