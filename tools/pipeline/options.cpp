#include "pipeline/options.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "scene/limits.h"

namespace delray {
namespace {

using Numbers = std::vector<int64_t>;
using Text = const std::string&;

// The whole numbers in `text`, which must have the given form, such as "WxH".
Numbers numbers_in(Text text, Text name, Text form, int64_t most) {
  const char separator = form.size() > 1 ? form[1] : ',';
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> pieces = split(lower, separator);
  Numbers numbers;
  for (const std::string_view piece : pieces) {
    numbers.push_back(parse_number<int64_t>(stripped(piece)).value_or(-1));
    if (numbers.back() < 0 || pieces.size() != split(form, separator).size()) {
      throw UsageError("--{} takes {} in whole numbers, not \"{}\"", name, form, text);
    }
    if (numbers.back() > most) throw UsageError("--{} takes numbers up to {}", name, most);
  }
  return numbers;
}

Option numeric(Text name, Text form, Text help, int64_t most,
               void (*use)(RenderOptions&, const Numbers&)) {
  return {name, form, help, [=](RenderOptions& options, Text text) {
            use(options, numbers_in(text, name, form, most));
          }};
}

Option duration(Text name, Text help, std::optional<double> RenderOptions::* field) {
  return {name, "TIME", help, [=](RenderOptions& options, Text text) {
            const std::map<std::string, double> units = {
                {"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
            const size_t end = text.find_last_of("0123456789.") + 1;
            const auto count = parse_number<double>(stripped(text.substr(0, end)));
            const auto unit = units.find(std::string(stripped(lower_case(text.substr(end)))));
            if (!count || unit == units.end() || !(*count > 0 && *count < 1e9)) {
              throw UsageError("--{} takes a time such as 90s, 20m or 1.5h, not \"{}\"", name,
                               text);
            }
            options.*field = *count * unit->second;
          }};
}

Option flag(Text name, Text help, bool RenderOptions::* field) {
  return {name, "", help, [=](RenderOptions& options, Text) { options.*field = true; }};
}

// Whether `text` is the first of the two values that the option takes.
bool is_first(Text text, Text name, Text first, Text second) {
  const std::string lower = lower_case(text);
  if (lower != first && lower != second) {
    throw UsageError("--{} is {} or {}, not \"{}\"", name, first, second, text);
  }
  return lower == first;
}

void use_samples(RenderOptions& options, SampleRange range) {
  check_samples(range);
  if (options.samples) throw UsageError("give --spp or --samples, not both");
  options.samples = range;
}

std::vector<Option> sampling_options() {
  return {
      numeric("spp", "N", "Samples per pixel", kMaxSamples,
              [](RenderOptions& o, const Numbers& n) { use_samples(o, {0, n[0]}); }),
      numeric("samples", "A:B", "Render only the samples from A up to but not including B",
              kMaxSamples,
              [](RenderOptions& o, const Numbers& n) { use_samples(o, {n[0], n[1]}); }),
      duration("time", "Stop tracing after this long, such as 90s, 20m or 8h",
               &RenderOptions::seconds),
      numeric("seed", "N", "Selects the random numbers (default: 0)", kMaxSeed,
              [](RenderOptions& o, const Numbers& n) { o.seed = uint64_t(n[0]); }),
      {"set", "KEY=VALUE", "Change the scene, as in camera.fov=40",
       [](RenderOptions& o, Text text) { o.overrides.push_back(text); }, true},
      numeric("resolution", "WxH", "The picture's size (default: the scene's)", limits::kResolution,
              [](RenderOptions& o, const Numbers& n) {
                if (n[0] == 0 || n[1] == 0) throw UsageError("--resolution must be at least 1x1");
                o.overrides.push_back(fmt::format("camera.resolution=[{},{}]", n[0], n[1]));
              }),
      numeric("crop", "X,Y,W,H", "Render only this part of the picture", limits::kResolution,
              [](RenderOptions& o, const Numbers& n) {
                if (n[2] == 0 || n[3] == 0) throw UsageError("--crop must be at least 1 by 1");
                o.crop = {int(n[0]), int(n[1]), int(n[2]), int(n[3])};
              }),
      {"integrator", "NAME", "gradient (default), or path for plain path tracing",
       [](RenderOptions& o, Text text) {
         o.gradients = is_first(text, "integrator", "gradient", "path");
       }},
      flag("resume", "Continue the frame that the output holds, if there is one",
           &RenderOptions::resume),
      duration("checkpoint", "Time between checkpoints (default: a minute or more)",
               &RenderOptions::checkpoint_seconds),
      flag("preview", "Show the passes in the tev viewer", &RenderOptions::preview),
      numeric("preview-port", "N", fmt::format("Where tev listens (default: {})", kTevPort), 65535,
              [](RenderOptions& o, const Numbers& n) {
                o.preview = true;
                o.preview_port = int(n[0]);
              }),
      {"stats", "FILE", "Write timings and counts to this JSON file",
       [](RenderOptions& o, Text text) { o.stats = text; }},
  };
}

std::vector<Option> finishing_options() {
  return {
      {"output", "FILE", "An .exr, .png or .pfm file",
       [](RenderOptions& o, Text text) { o.outputs.emplace_back(text); }, true},
      {"layers", "WHICH", "What an EXR holds: all (default), or color",
       [](RenderOptions& o, Text text) {
         o.layers = is_first(text, "layers", "all", "color") ? Layers::all : Layers::color;
       }},
      flag("restart", kRestartHelp, &RenderOptions::restart),
      {"reconstruct", "METHOD", "How to make the final image",
       [](RenderOptions& o, Text text) { o.reconstruct = text; }},
      {"prior", "NAME", "The denoiser that fused starts from, such as oidn",
       [](RenderOptions& o, Text text) { o.prior = text; }},
      flag("intermediates", "Add the method's intermediate images, as layers named stage_*",
           &RenderOptions::intermediates),
      {"blur", "SPEC", "Blur the final image; none turns off the scene's blurs",
       [](RenderOptions& o, Text text) { o.blurs.push_back(text); }, true},
  };
}

void use_target_error(RenderOptions& options, Text text) {
  options.target_error = parse_number<double>(stripped(text));
  if (!(options.target_error > 0 && options.target_error < 1e9)) {
    throw UsageError("--target-error takes a relMSE above 0, such as 1e-4, not \"{}\"", text);
  }
}

}  // namespace

void check_samples(SampleRange range) {
  if (range.end > kMaxSamples) throw UsageError("--samples takes numbers up to {}", kMaxSamples);
  if (range.begin >= range.end) throw UsageError("there must be at least one sample");
}

std::vector<Option> options_of(Task task) {
  std::vector<Option> options;
  if (task == Task::reference) {
    options.push_back(
        {"target-error", "RELMSE",
         "Stop at this estimated relMSE (default: 1e-4, unless another limit is given)",
         use_target_error});
  }
  if (task != Task::merge) std::ranges::move(sampling_options(), std::back_inserter(options));
  std::ranges::move(finishing_options(), std::back_inserter(options));
  return options;
}

}  // namespace delray
