#include "reconstruct/methods.h"

#include <fmt/format.h>

#include "core/text.h"
#include "frame/batches.h"
#include "poisson/baselines.h"
#include "reconstruct/unbiased.h"

namespace delray {
namespace {

// `field` leads from a Reconstruction to the member to set.
template <class T, class Field>
Setting number(const char* key, T low, T high, const char* help, Field field) {
  Reconstruction defaults;
  return {key, fmt::format("{} (default {})", help, field(defaults)),
          [=](Reconstruction& reconstruction, std::string_view text) {
            const std::optional<T> value = parse_number<T>(text);
            if (!value || !(*value >= low && *value <= high)) {
              throw UsageError("a {} from {} to {}",
                               std::is_integral_v<T> ? "whole number" : "number", low, high);
            }
            field(reconstruction) = *value;
          }};
}

// A setting with two named values.
template <class Field>
Setting choice(const char* key, std::string_view no, std::string_view yes, const char* help,
               Field field) {
  Reconstruction defaults;
  const bool usual = field(defaults);
  return {key, fmt::format("{}: {} (default) or {}", help, usual ? yes : no, usual ? no : yes),
          [=](Reconstruction& reconstruction, std::string_view text) {
            if (text != no && text != yes) throw UsageError("{} or {}", yes, no);
            field(reconstruction) = text == yes;
          }};
}

template <class Field>
Setting toggle(const char* key, const char* help, Field field) {
  return choice(key, "off", "on", help, field);
}

template <class Field>
Setting loss_weight(const char* key, const char* help, Field field) {
  return number(key, 0.0f, 1e4f, help, field);
}

#define DELRAY_FIELD(member) ([](Reconstruction& r) -> auto& { return r.member; })

Setting window_setting() {
  Setting setting =
      number("window", 3, 21, "side of the filter's window; odd", DELRAY_FIELD(filter.window));
  setting.apply = [read = setting.apply](Reconstruction& reconstruction, std::string_view text) {
    read(reconstruction, text);
    if (reconstruction.filter.window % 2 == 0) throw UsageError("odd");
  };
  return setting;
}

// For a method that is a function of the whole frame's layers, as Prepared gives them.
Method::Run on_buffers(Grid (*solve)(const Buffers&, const Reconstruction&, const Inspect&)) {
  return [solve](const Method& method, Frame& frame, const Reconstruction& settings,
                 const Notify& notify) {
    const Prepared prepared(frame, method.needs, method.name, notify);
    Inspect inspect;
    if (settings.intermediates) {
      inspect = [&](const std::string& name, const Grid& image, bool radiance) {
        frame.extra_layers[std::string(kStagePrefix) + name] =
            radiance ? prepared.radiance(image) : image.to_image(1);
      };
    }
    return prepared.final_image(solve(prepared.buffers(), settings, inspect));
  };
}

Image run_unbiased(const Method& /*method*/, Frame& frame, const Reconstruction& settings,
                   const Notify& notify) {
  if (frame.sequence == Sequence::plain || has_both_halves(frame)) {
    return reconstruct_unbiased(frame, notify);
  }
  if (notify)
    notify("these samples all lie in one half, so the image is that of l2, with no error bars");
  const Method& stand_in = find_method("l2");
  return stand_in.run(stand_in, frame, settings, notify);
}

std::vector<Method> make_methods() {
  const Setting intermediates =
      toggle("intermediates", "add the stages as layers", DELRAY_FIELD(intermediates));
  const Setting prefilter = toggle("prefilter", "denoise albedo and normal first",
                                   DELRAY_FIELD(filter.prefilter_features));
  const Setting alpha = number("alpha", 1e-3f, 1e3f, "weight of the primal against the gradients",
                               DELRAY_FIELD(alpha));
  return {
      {"none",
       "the base paths alone, as plain path tracing gives",
       {.primal = true},
       Bias::none,
       Integrator::path,
       {12},
       {},
       on_buffers([](const Buffers& buffers, const Reconstruction&, const Inspect&) {
         return buffers.primal;
       })},
      {"l2",
       "screened Poisson, least squares; unbiased",
       {.gradients = true},
       Bias::none,
       std::nullopt,
       {20},
       {alpha},
       on_buffers([](const Buffers& buffers, const Reconstruction& settings, const Inspect&) {
         return DELRAY_DISPATCH(reconstruct_l2)(buffers, settings.alpha);
       })},
      {"l1",
       "screened Poisson, least absolute values; resists outliers, but darkens",
       {.gradients = true},
       Bias::some,
       std::nullopt,
       {34, true},
       {alpha},
       on_buffers([](const Buffers& buffers, const Reconstruction& settings, const Inspect&) {
         return DELRAY_DISPATCH(reconstruct_l1)(buffers, settings.alpha);
       })},
      {"nlm",
       "non-local means, guided by albedo and normal; needs no gradients",
       {.primal = true, .primal_variance = true, .features = true},
       Bias::some,
       std::nullopt,
       {56},
       {prefilter, intermediates},
       on_buffers(
           [](const Buffers& buffers, const Reconstruction& settings, const Inspect& inspect) {
             return DELRAY_DISPATCH(reconstruct_nlm)(buffers, settings.filter, inspect);
           })},
      {"filtered",
       "filtering-based reconstruction (Yan et al. 2024)",
       {.primal = true, .primal_variance = true, .gradients = true, .features = true, .spp = true},
       Bias::some,
       std::nullopt,
       {88, true},
       {number("levels", 1, 4, "levels of the pyramid", DELRAY_FIELD(filter.levels)),
        window_setting(),
        number("sweeps", 0, 1000, "rounds of the search for weights", DELRAY_FIELD(filter.sweeps)),
        toggle("outliers", "remove outlying gradients", DELRAY_FIELD(filter.remove_outliers)),
        prefilter,
        toggle("enhance", "enhance the gradients", DELRAY_FIELD(filter.enhance_gradients)),
        loss_weight("smoothing", "weight of enhancement's feature term, at 1 spp",
                    DELRAY_FIELD(filter.smoothing)),
        choice("upsampling", "bilinear", "guided", "between levels",
               DELRAY_FIELD(filter.guided_upsampling)),
        loss_weight("gradient", "weight of the gradient loss", DELRAY_FIELD(filter.gradient)),
        loss_weight("albedo", "weight of the albedo loss, at 1 spp", DELRAY_FIELD(filter.albedo)),
        loss_weight("normal", "weight of the normal loss, at 1 spp", DELRAY_FIELD(filter.normal)),
        loss_weight("pilot", "weight of the pilot loss, at 1 spp", DELRAY_FIELD(filter.pilot)),
        loss_weight("upsampled", "weight of the coarser level's loss, at 1 spp",
                    DELRAY_FIELD(filter.upsampled)),
        intermediates},
       on_buffers(
           [](const Buffers& buffers, const Reconstruction& settings, const Inspect& inspect) {
             return DELRAY_DISPATCH(reconstruct_filtered)(buffers, settings.filter, inspect);
           })},
      {"unbiased",
       "Poisson, each half of the samples weighted by the other's variance; for references",
       {.gradients = true, .halves = true},
       Bias::none,
       Integrator::gradient,
       {106, true},
       {},
       run_unbiased},
      {"fused",
       "Poisson weighted by variance, fused with a denoised prior; the least error",
       {.primal = true,
        .primal_variance = true,
        .gradients = true,
        .gradient_variances = true,
        .features = true,
        .spp = true},
       Bias::some,
       std::nullopt,
       {88, true},
       {choice("prior", "regression", "oidn", "the denoiser", DELRAY_FIELD(fusion.oidn)),
        number("rounds", 0, 2, "rounds of denoising and fusing", DELRAY_FIELD(fusion.rounds)),
        toggle("energy", "give each region its unbiased mean", DELRAY_FIELD(fusion.restore_energy)),
        intermediates},
       on_buffers(
           [](const Buffers& buffers, const Reconstruction& settings, const Inspect& inspect) {
             FusionSettings fusion = settings.fusion;
             fusion.oidn = uses_oidn(settings);
             return DELRAY_DISPATCH(reconstruct_fused)(buffers, fusion, inspect);
           })},
  };
}

}  // namespace

const std::vector<Method>& methods() {
  static const std::vector<Method> table = make_methods();
  return table;
}

const Method& find_method(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Method& method : methods()) {
    if (method.name == lower_case(std::string(name))) return method;
    names.emplace_back(method.name);
  }
  throw UsageError("unknown reconstruction method '{}'; the methods are {}", name,
                   fmt::join(names, ", "));
}

std::string default_reconstruction(bool gradients) { return gradients ? "fused" : "nlm"; }

}  // namespace delray
