#include "pipeline/finishing.h"

#include <fmt/format.h>

#include <set>

#include "core/stopwatch.h"
#include "core/text.h"
#include "frame/batches.h"
#include "reconstruct/error_bars.h"

namespace delray {
namespace {

// A setting that the user did not type is not wrong usage.
template <class Read>
auto naming(const std::string& source, const Read& read) {
  try {
    return read();
  } catch (const UsageError& error) {
    throw Error("{}: {}", source, error.what());
  }
}

Reconstruction choose_method(const RenderOptions& options, const FinishingDefaults& defaults,
                             bool reference, const Notify& notify) {
  if (!options.reconstruct.empty()) return parse_reconstruction(options.reconstruct);
  if (!reference && !defaults.reconstruct.empty()) {
    Reconstruction method =
        naming(defaults.source, [&] { return parse_reconstruction(defaults.reconstruct); });
    if (options.gradients || !needs_gradients(method)) return method;
    notify(fmt::format("{} asks for {}, which needs gradients: using none", defaults.source,
                       method.method));
  }
  if (reference) return parse_reconstruction(reference_reconstruction(options.gradients));
  return options.gradients ? parse_reconstruction(default_reconstruction()) : Reconstruction();
}

}  // namespace

FinishingDefaults finishing_of(const FrameHeader& frame, const std::string& source) {
  return {source, frame.reconstruction, frame.blurs, frame.mask_folder.value_or("")};
}

std::vector<std::string> Finishing::objects() const {
  std::set<std::string> names;
  for (const Blur& blur : blurs) names.insert(blur.objects.begin(), blur.objects.end());
  return {names.begin(), names.end()};
}

std::vector<std::filesystem::path> Finishing::masks() const {
  std::vector<std::filesystem::path> files;
  for (const Blur& blur : blurs) {
    if (!blur.mask.empty()) files.push_back(blur.mask);
  }
  return files;
}

Finishing plan_finishing(const RenderOptions& options, const FinishingDefaults& defaults,
                         bool reference, const Notify& notify) {
  Finishing finishing;
  Reconstruction& method = finishing.reconstruction;
  method = choose_method(options, defaults, reference, notify);
  if (!options.gradients && needs_gradients(method)) {
    throw UsageError("{} needs gradients, which --integrator path does not make", method.method);
  }
  if (!options.prior.empty()) change_setting(method, "prior", options.prior);
  if (options.intermediates) change_setting(method, "intermediates", "on");

  const bool inherited = options.blurs.empty() && !reference;
  if (inherited) finishing.folder = defaults.folder;
  for (const std::string& spec : inherited ? defaults.blurs : options.blurs) {
    if (lower_case(spec) == "none") continue;
    const auto read = [&] { return parse_blur(spec, finishing.folder); };
    finishing.blurs.push_back(inherited ? naming(defaults.source, read) : read());
    finishing.blur_specs.push_back(spec);
  }
  if (reference && (!has_error_bars(method, options.gradients) || !finishing.blurs.empty())) {
    throw UsageError(
        "a reference takes no blur and no other method: run delray blur or delray reconstruct on "
        "it afterwards");
  }
  return finishing;
}

Reconstruction method_for_saved(bool gradients, const std::string& spec, const std::string& prior) {
  Reconstruction method =
      parse_reconstruction(spec.empty() ? default_reconstruction(gradients) : spec);
  if (!prior.empty()) change_setting(method, "prior", prior);
  return method;
}

void rehearse(const Finishing& finishing, const FrameHeader& shape) {
  for (const Blur& blur : finishing.blurs) {
    check_blur(blur, shape.window, shape.display());
  }
  // The library may not be installed.
  const Reconstruction& method = finishing.reconstruction;
  if (!uses_oidn(method)) return;
  Frame pixel;
  pixel.window = {0, 0, pixel.full_width = 1, pixel.full_height = 1};
  pixel.samples = {{0, 1}};
  for (const Layer& layer : kLayerTable) pixel.*layer.image = Image(1, 1, layer.channels());
  reconstruct(pixel, method, [](const std::string&) {});
}

void finish_frame(Frame& frame, const Finishing& finishing, const Notify& notify) {
  const Stopwatch watch;
  if (frame.bad_samples > 0) {
    notify(
        fmt::format("{} samples were NaN or infinite, and count as black: look for extreme sizes "
                    "or brightnesses in the scene",
                    frame.bad_samples));
  }
  frame.standard_error = {};
  frame.relmse.reset();
  frame.blurs.clear();
  frame.mask_folder.reset();

  const Reconstruction& method = finishing.reconstruction;
  reconstruct(frame, method, notify);
  if (has_error_bars(method, !frame.dx.empty()) && finishing.blurs.empty() &&
      has_both_halves(frame)) {
    add_standard_error(frame);
    frame.relmse = estimated_relmse(frame);
    if (!frame.relmse) {
      notify("the image is black: no sample has found any light, so its error is not known");
    }
  }
  const double reconstructing = watch.seconds();
  frame.seconds.reconstruct = reconstructing;

  for (const Blur& blur : finishing.blurs) {
    blur_frame(frame, blur);
    frame.blurs = finishing.blur_specs;
    if (!blur.mask.empty()) frame.mask_folder = finishing.folder;
  }
  frame.seconds.post = watch.seconds() - reconstructing;
}

}  // namespace delray
