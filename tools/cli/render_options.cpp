#include "render_options.h"

#include <CLI/CLI.hpp>
#include <regex>

#include "core/dispatch.h"
#include "transport/tracer.h"

namespace delray {
namespace {

// The whole numbers in `text`, which must have the given form, such as "WxH".
std::vector<int64_t> numbers_in(const std::string& text, const char* option, const char* form,
                                int64_t most) {
  const std::regex pattern(std::regex_replace(form, std::regex("[A-Z]"), R"(\s*(\d{1,12})\s*)"),
                           std::regex::icase);
  std::smatch match;
  if (!std::regex_match(text, match, pattern)) {
    throw UsageError("{} takes {} in whole numbers, not \"{}\"", option, form, text);
  }
  std::vector<int64_t> numbers;
  for (size_t i = 1; i < match.size(); ++i) {
    numbers.push_back(std::stoll(match[i]));
    if (numbers.back() > most) throw UsageError("{} takes numbers up to {}", option, most);
  }
  return numbers;
}

}  // namespace

void declare_sampling_options(CLI::App& app, RenderOptions& options) {
  const auto add = [&](const char* name, const char* form, const char* help, int64_t most,
                       const std::function<void(const std::vector<int64_t>&)>& use) {
    const auto parse = [=](const std::string& text) { use(numbers_in(text, name, form, most)); };
    return app.add_option_function<std::string>(name, parse, help)->type_name(form);
  };
  const auto use_samples = [&options](int64_t begin, int64_t end) {
    if (begin >= end) throw UsageError("there must be at least one sample");
    options.samples = {begin, end};
  };
  constexpr int kMostPixels = 1 << 16;

  app.add_option("scene", options.scene, "A JSON scene or an OBJ model")->required();
  CLI::Option* spp = add("--spp", "N", "Samples per pixel (default: the scene's)", kMaxSamples,
                         [=](const auto& n) { use_samples(0, n[0]); });
  add("--samples", "A:B", "Render only the samples from A up to but not including B", kMaxSamples,
      [=](const auto& n) { use_samples(n[0], n[1]); })
      ->excludes(spp);
  app.add_option("--time", options.seconds, "Stop tracing after this long, such as 90s, 20m or 8h")
      ->transform(
          CLI::AsNumberWithUnit(
              std::map<std::string, double>{
                  {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}})
              .description(""))
      ->check(CLI::Range(1e-3, 1e9).description(""))
      ->type_name("TIME");
  add("--seed", "N", "Selects the random numbers (default: 0)", 999'999'999'999,
      [&](const auto& n) { options.seed = uint64_t(n[0]); });
  app.add_option("--set", options.overrides, "Change the scene, as in camera.fov=40; may repeat")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  add("--resolution", "WxH", "The picture's size (default: the scene's)", kMostPixels,
      [&](const auto& n) {
        if (n[0] == 0 || n[1] == 0) throw UsageError("--resolution must be at least 1x1");
        options.overrides.push_back(fmt::format("camera.resolution=[{},{}]", n[0], n[1]));
      });
  add("--crop", "X,Y,W,H", "Render only this part of the picture", kMostPixels, [&](const auto& n) {
    if (n[2] == 0 || n[3] == 0) throw UsageError("--crop must be at least 1 by 1");
    options.crop = {int(n[0]), int(n[1]), int(n[2]), int(n[3])};
  });
  app.add_option_function<std::string>(
         "--integrator", [&](const std::string& name) { options.gradients = name == "gradient"; },
         "gradient (default), or path for plain path tracing")
      ->check(CLI::IsMember({"gradient", "path"}));

  std::map<std::string, InstructionSet> sets;
  std::vector<std::string> names;
  for (const InstructionSet set : available_instruction_sets()) {
    sets[names.emplace_back(name_of(set))] = set;
  }
  app.add_option_function<std::string>(
         "--instruction-set",
         [sets](const std::string& name) { use_instruction_set(sets.at(name)); },
         "Default: the widest that this processor has")
      ->check(CLI::IsMember(names));
}

}  // namespace delray
