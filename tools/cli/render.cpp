#include <fmt/format.h>
#include <sys/resource.h>

#include <memory>

#include "blur/blur.h"
#include "commands.h"
#include "core/dispatch.h"
#include "core/files.h"
#include "core/threads.h"
#include "progress_bar.h"
#include "reconstruct/reconstruct.h"
#include "render_options.h"

namespace delray {
namespace {

struct Arguments {
  RenderOptions options;
  std::filesystem::path stats;
  bool quiet = false;
};

void write_stats(const std::filesystem::path& path, const RenderResult& result) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::vector<std::string> seconds;
  for (const auto& [stage, time] : result.seconds) {
    seconds.push_back(fmt::format("\"{}\": {:.6f}", stage, time));
  }
  write_file(path, [&](std::ofstream& out) {
    out << fmt::format(R"({{
  "spp": {},
  "rays": {},
  "threads": {},
  "instruction_set": "{}",
  "peak_memory_bytes": {},
  "seconds": {{{}}}
}}
)",
                       result.frame.spp(), result.rays, thread_count(), name_of(instruction_set()),
                       int64_t(usage.ru_maxrss) * 1024, fmt::join(seconds, ", "));
  });
}

int run(const Arguments& arguments) {
  if (!arguments.stats.empty()) require_writable(arguments.stats);
  ProgressBar bar;
  RenderHooks hooks;
  hooks.notify = [&](const std::string& message) {
    bar.clear();
    print_message(message);
  };
  if (!arguments.quiet) hooks.progress = [&](const Progress& progress) { bar.show(progress); };
  const RenderResult result = render(arguments.options, hooks);
  if (!arguments.stats.empty()) write_stats(arguments.stats, result);
  return 0;
}

}  // namespace

Work declare_render(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  RenderOptions& options = arguments->options;
  declare_sampling_options(app, options);
  app.add_option("-o,--output", options.outputs,
                 "An .exr, .png or .pfm file; may repeat (default: the names in the scene)")
      ->allow_extra_args(false);
  app.add_option("--reconstruct", options.reconstruct, "See the methods below")
      ->type_name("METHOD");
  app.add_option("--blur", options.blurs, "See the blurs below; may repeat")
      ->allow_extra_args(false)
      ->type_name("SPEC");
  app.add_option_function<std::string>(
         "--layers",
         [&](const std::string& name) {
           options.layers = name == "all" ? Layers::all : Layers::color;
         },
         "What an EXR holds (default: all)")
      ->check(CLI::IsMember({"all", "color"}));
  app.add_option("--stats", arguments->stats, "Write timings and counts to this JSON file");
  app.add_flag("--quiet", arguments->quiet, "Show no progress");
  app.footer(reconstruction_help() + "\n" + blur_help());
  return [arguments] { return run(*arguments); };
}

}  // namespace delray
