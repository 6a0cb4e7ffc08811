#include "pipeline/finishing.h"

#include <fmt/format.h>

#include <set>

#include "core/stopwatch.h"
#include "core/text.h"
#include "pipeline/batches.h"
#include "pipeline/error_bars.h"
#include "pipeline/layers.h"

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
  if (!options.gradients) return {};
  return parse_reconstruction(reference ? "unbiased" : default_reconstruction());
}

}  // namespace

FinishingDefaults finishing_of(const Frame& frame, const std::string& source) {
  FinishingDefaults defaults{source, setting(frame, "reconstruct"), {}, setting(frame, "masks")};
  const std::string specs = setting(frame, "blur");
  for (const std::string_view spec : split(specs, '\n')) {
    if (!spec.empty()) defaults.blurs.emplace_back(spec);
  }
  return defaults;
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
  if (reference &&
      (method.method != (options.gradients ? "unbiased" : "none") || !finishing.blurs.empty())) {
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

void rehearse(const Finishing& finishing, const Frame& shape) {
  for (const Blur& blur : finishing.blurs) {
    check_blur(blur, shape.window, {0, 0, shape.full_width, shape.full_height});
  }
  // A setting may call for a library that is not installed.
  const Reconstruction& method = finishing.reconstruction;
  if (method.spec == method.method || needs_halves(method)) return;
  Frame pixel;
  pixel.window = {0, 0, pixel.full_width = 1, pixel.full_height = 1};
  pixel.samples = {{0, 1}};
  for (const RawLayer& layer : kRawLayers) pixel.*layer.image = Image(1, 1, 3);
  pixel.depth = Image(1, 1, 1);
  reconstruct(pixel, method, [](const std::string&) {});
}

void finish_frame(Frame& frame, const Finishing& finishing, const Notify& notify) {
  const Stopwatch watch;
  if (const int64_t count = tally(frame, kBadSamplesSetting); count > 0) {
    notify(
        fmt::format("{} samples were NaN or infinite, and count as black: look for extreme sizes "
                    "or brightnesses in the scene",
                    count));
  }
  frame.extra_layers.erase(kStandardErrorLayer);
  for (const char* key : {"relmse", "blur", "masks"}) frame.settings.erase(key);

  const Reconstruction& method = finishing.reconstruction;
  if (needs_halves(method) && sequence_of(frame) != Sequence::plain && !has_both_halves(frame)) {
    notify("these samples all lie in one half, so the image is that of l2, with no error bars");
    reconstruct(frame, parse_reconstruction("l2"), notify);
    frame.settings["reconstruct"] = method.spec;
  } else {
    reconstruct(frame, method, notify);
  }
  const bool unbiased = frame.dx.empty() ? method.method == "none" : needs_halves(method);
  if (unbiased && finishing.blurs.empty() && has_both_halves(frame)) {
    add_standard_error(frame);
    if (const std::optional<double> error = estimated_relmse(frame)) {
      frame.settings["relmse"] = fmt::format("{:.6g}", *error);
    } else {
      notify("the image is black: no sample has found any light, so its error is not known");
    }
  }
  frame.seconds["reconstruct"] = watch.seconds();

  for (const Blur& blur : finishing.blurs) {
    blur_frame(frame, blur);
    frame.settings["blur"] = fmt::to_string(fmt::join(finishing.blur_specs, "\n"));
    if (!blur.mask.empty()) frame.settings["masks"] = finishing.folder.string();
  }
  frame.seconds["post"] = watch.seconds() - frame.seconds["reconstruct"];
}

}  // namespace delray
