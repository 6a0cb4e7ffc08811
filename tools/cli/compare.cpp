#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "commands.h"
#include "core/text.h"
#include "metrics/compare_files.h"

namespace delray {
namespace {

struct Arguments {
  std::string test, reference, maps;
  CompareOptions options;
  std::vector<std::string> thresholds;
  bool json = false;
};

using Threshold = std::pair<std::string, double>;

Threshold parse_threshold(const std::string& text) {
  const size_t equals = text.find('=');
  const std::optional<double> limit = parse_number<double>(text.substr(equals + 1));
  if (!limit || std::isnan(*limit)) {
    throw UsageError("--threshold takes METRIC=LIMIT, such as relmse=0.01, not \"{}\"", text);
  }
  return {equals == std::string::npos ? "relmse" : lower_case(text.substr(0, equals)), *limit};
}

std::vector<std::string> failures(const Comparison& comparison,
                                  const std::vector<Threshold>& thresholds) {
  std::vector<std::string> found;
  for (const auto& [name, limit] : thresholds) {
    const Score& score = comparison[name];
    if (score.larger_is_better ? score.value >= limit : score.value <= limit) continue;
    found.push_back(fmt::format("{} is {:.6g}, which is {} the threshold {}", name, score.value,
                                score.larger_is_better ? "below" : "above", limit));
  }
  if (!thresholds.empty() && comparison.nonfinite_pixels > 0) {
    found.emplace_back("an image with NaN or infinite pixels meets no threshold");
  }
  return found;
}

// No name or formula holds a character that JSON would escape.
void print_json(const Comparison& comparison, const CompareOptions& options) {
  std::vector<std::string> formulas;
  fmt::print("{{\n");
  for (const Score& score : comparison.scores) {
    fmt::print("  \"{}\": {},\n", score.name,
               std::isfinite(score.value) ? fmt::to_string(score.value) : "null");
    formulas.push_back(fmt::format(R"(    "{}": "{}")", score.name, score.formula));
  }
  fmt::print(R"(  "pixels": {},
  "nonfinite_pixels": {},
  "epsilon": {},
  "trim": {},
  "formulas": {{
{}
  }}
}}
)",
             comparison.pixels, comparison.nonfinite_pixels, options.epsilon, options.trim,
             fmt::join(formulas, ",\n"));
}

int run(const Arguments& arguments) {
  std::vector<Threshold> thresholds;
  thresholds.reserve(arguments.thresholds.size());
  for (const std::string& text : arguments.thresholds) thresholds.push_back(parse_threshold(text));
  CompareOptions options = arguments.options;
  for (std::string& name : options.metrics) name = lower_case(name);
  for (const std::string& metric : metric_names()) {
    const auto limits = [&](const Threshold& own) {
      return own.first == metric || own.first == metric + "_corrected" ||
             own.first == metric + "_floor";
    };
    if (!options.metrics.empty() && std::ranges::any_of(thresholds, limits))
      options.metrics.push_back(metric);
  }
  options.maps = !arguments.maps.empty();
  const Comparison comparison =
      compare_files(arguments.test, arguments.reference, options, print_message);
  const std::vector<std::string> failed = failures(comparison, thresholds);
  if (arguments.json) {
    print_json(comparison, options);
  } else {
    for (const Score& score : comparison.scores) {
      fmt::print("{:<17} {:<13.6g} {}\n", score.name, score.value, score.formula);
    }
  }
  for (const std::string& failure : failed) print_message(failure);
  if (options.maps) {
    Guard guard(false, print_message);
    guard.add_input(arguments.test);
    guard.add_input(arguments.reference);
    write_maps(arguments.maps, comparison, guard);
  }
  return failed.empty() ? 0 : 1;
}

}  // namespace

Work declare_compare(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CompareOptions& options = arguments->options;
  app.add_option("test", arguments->test, "The image to judge, x")->required();
  app.add_option("reference", arguments->reference, "The true image, r")->required();
  app.add_option("--metrics", options.metrics,
                 fmt::format("Some of {} (default: all)", fmt::join(metric_names(), ",")))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  app.add_option("--epsilon", options.epsilon, "In the denominators of relmse, mape and smape")
      ->capture_default_str();
  app.add_option("--trim", options.trim,
                 "Leave this fraction of worst pixels, such as 0.001, out of those and mse");
  app.add_option("--ppd", options.pixels_per_degree,
                 "Pixels per degree, for FLIP (default: 67.02)");
  app.add_option("--maps", arguments->maps, "Write error maps to this folder, as METRIC.png")
      ->type_name("DIR");
  app.add_option("--threshold", arguments->thresholds,
                 "Exit with status 1 if a metric is worse than this; may repeat")
      ->allow_extra_args(false)
      ->type_name("METRIC=LIMIT");
  app.add_flag("--json", arguments->json, "Print the scores as JSON");
  return [arguments] { return run(*arguments); };
}

}  // namespace delray
