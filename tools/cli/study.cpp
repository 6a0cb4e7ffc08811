#include "study/study.h"

#include <memory>

#include "commands.h"
#include "declare_option.h"
#include "study/method.h"
#include "terminal.h"

namespace delray {
namespace {

struct Arguments {
  StudyOptions options;
  std::optional<int> share;
  bool collect = false, quiet = false;
};

int run(const Arguments& arguments) {
  const StudyOptions& options = arguments.options;
  const RenderHooks hooks = terminal_hooks(arguments.quiet);
  std::filesystem::path written = options.folder / "index.html";
  std::string table;
  if (arguments.share) {
    written = study_share(options, *arguments.share, hooks);
  } else {
    table =
        summary_table(arguments.collect ? collect_study(options, hooks) : study(options, hooks));
  }
  if (!arguments.quiet) hooks.notify("wrote " + written.string());
  fmt::print("{}", table);
  return 0;
}

}  // namespace

Work declare_study(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  app.add_option("scene", arguments->options.scene, "A JSON scene or an OBJ model")->required();
  for (const StudyOption& option : study_options()) {
    declare_option(app, option, arguments->options);
  }
  app.get_option("--output")->required();
  CLI::Option* share =
      app.add_option("--share", arguments->share, "Only render one of the seeds, counted from 0")
          ->type_name("K");
  app.add_flag("--collect", arguments->collect, "Only report on what is rendered so far")
      ->excludes(share, "--restart");
  app.add_flag("--quiet", arguments->quiet, "Print only results, warnings and errors");
  app.footer(study_method_help() + "\n" + reconstruction_help() + "\nSPEC is " + blur_help());
  return [arguments] { return run(*arguments); };
}

}  // namespace delray
