// The commands that make a frame: render, reference and merge.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "blur/blur.h"
#include "commands.h"
#include "core/dispatch.h"
#include "declare_option.h"
#include "pipeline/merge.h"
#include "reconstruct/reconstruct.h"
#include "terminal.h"

namespace delray {
namespace {

struct Arguments {
  RenderOptions options;
  std::vector<std::filesystem::path> frames;
  bool quiet = false;
};

void declare_instruction_set(CLI::App& app) {
  std::map<std::string, InstructionSet> sets;
  std::vector<std::string> names;
  for (const InstructionSet set : available_instruction_sets()) {
    sets[names.emplace_back(name_of(set))] = set;
  }
  app.add_option_function<std::string>(
         "--instruction-set",
         [sets](const std::string& name) { use_instruction_set(sets.at(name)); },
         "Default: the widest that this processor has")
      ->transform(CLI::IsMember(names, CLI::ignore_case));
}

void print_result(const RenderResult& result, Task task, const Arguments& arguments) {
  const Frame& frame = result.frame;
  if (task != Task::render && frame.relmse) {
    fmt::print("estimated relMSE {:.6g} at {} spp\n", *frame.relmse, frame.spp());
  }
  if (arguments.quiet) return;
  std::vector<std::string> names(result.written.begin(), result.written.end());
  double seconds = 0;
  for (const auto& stage : result.seconds) seconds += stage.second;
  const std::string time = task == Task::merge ? "" : fmt::format(" in {:.1f} s", seconds);
  print_message(fmt::format("{} spp{}: wrote {}", frame.spp(), time, fmt::join(names, ", ")));
}

RenderResult perform(Task task, const Arguments& arguments) {
  const RenderHooks hooks = terminal_hooks(arguments.quiet);
  if (task == Task::merge) return merge(arguments.frames, arguments.options, hooks);
  return (task == Task::render ? render : reference)(arguments.options, hooks);
}

Work declare(CLI::App& app, Task task) {
  const auto arguments = std::make_shared<Arguments>();
  RenderOptions& options = arguments->options;
  if (task == Task::merge) {
    app.add_option("frames", arguments->frames, "Frame EXRs of different samples")->required();
  } else {
    app.add_option("scene", options.scene, "A JSON scene or an OBJ model")->required();
  }
  for (const Option& option : options_of(task)) declare_option(app, option, options);
  options.scene_outputs = task == Task::render;
  app.get_option("--output")->required(!options.scene_outputs);
  declare_instruction_set(app);
  app.add_flag("--quiet", arguments->quiet, "Print only results, warnings and errors");
  if (task != Task::reference) app.footer(reconstruction_help() + "\nSPEC is " + blur_help());
  return [=] {
    print_result(perform(task, *arguments), task, *arguments);
    return 0;
  };
}

}  // namespace

Work declare_render(CLI::App& app) { return declare(app, Task::render); }
Work declare_reference(CLI::App& app) { return declare(app, Task::reference); }
Work declare_merge(CLI::App& app) { return declare(app, Task::merge); }

}  // namespace delray
