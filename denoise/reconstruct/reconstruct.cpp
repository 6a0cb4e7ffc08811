#include "reconstruct/reconstruct.h"

#include <algorithm>

#include "reconstruct/methods.h"

namespace delray {

double reconstruction_bytes(const Window& window, const Reconstruction& reconstruction) {
  const WorkingMemory& memory = find_method(reconstruction.method).memory;
  double bytes = Grid::bytes(window, memory.planes);
  // Its levels halve only the width, so in a narrow picture their margins add up.
  constexpr int kPlanesPerLevel = 21;
  for (int width = window.width; memory.multigrid && width > 0; width /= 2) {
    bytes += Grid::bytes({0, 0, (width + 1) / 2, window.height}, kPlanesPerLevel);
  }
  return bytes;
}

bool is_biased(const Reconstruction& reconstruction) {
  return find_method(reconstruction.method).bias != Bias::none;
}

bool is_biased(const FrameHeader& frame) {
  const std::string& spec = frame.reconstruction;
  const auto method = std::ranges::find(methods(), spec.substr(0, spec.find(':')), &Method::name);
  return !frame.blurs.empty() ||
         (method == methods().end() ? !spec.empty() : method->bias != Bias::none);
}

std::string reference_reconstruction(bool gradients) {
  return std::ranges::find(methods(), std::optional(integrator_with(gradients)),
                           &Method::reference_of)
      ->name;
}

bool has_error_bars(const Reconstruction& reconstruction, bool gradients) {
  return find_method(reconstruction.method).reference_of == integrator_with(gradients);
}

bool uses_oidn(const Reconstruction& reconstruction) {
  return reconstruction.fusion.oidn && reconstruction.fusion.rounds > 0;
}

void reconstruct(Frame& frame, const Reconstruction& reconstruction, const Notify& notify) {
  const Method& method = find_method(reconstruction.method);
  std::erase_if(frame.extra_layers,
                [](const auto& layer) { return layer.first.starts_with(kStagePrefix); });
  frame.color = method.run(method, frame, reconstruction, notify);
  frame.reconstruction = reconstruction.spec;
}

}  // namespace delray
