#include "reconstruct/reconstruct.h"

#include <algorithm>

#include "reconstruct/methods.h"
#include "reconstruct/unbiased.h"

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

bool is_biased(const Frame& frame) {
  const std::string spec = setting(frame, "reconstruct");
  const auto method = std::ranges::find(methods(), spec.substr(0, spec.find(':')), &Method::name);
  return !setting(frame, "blur").empty() ||
         (method == methods().end() ? !spec.empty() : method->bias != Bias::none);
}

void reconstruct(Frame& frame, const Reconstruction& reconstruction, const Notify& notify) {
  const std::string prefix = "stage_";
  const Method& method = find_method(reconstruction.method);
  std::erase_if(frame.extra_layers,
                [&](const auto& layer) { return layer.first.starts_with(prefix); });
  if (method.needs.halves) {
    frame.color = reconstruct_kept_halves(frame, notify);
  } else {
    const Prepared prepared(frame, method.needs, method.name, notify);
    Inspect inspect;
    if (reconstruction.intermediates) {
      inspect = [&](const std::string& name, const Grid& image, bool radiance) {
        frame.extra_layers[prefix + name] = radiance ? prepared.radiance(image) : image.to_image(1);
      };
    }
    frame.color = prepared.final_image(method.run(prepared.buffers(), reconstruction, inspect));
  }
  frame.settings["reconstruct"] = reconstruction.spec;
}

}  // namespace delray
