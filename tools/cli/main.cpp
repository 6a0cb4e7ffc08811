#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <map>
#include <new>
#include <vector>

#include "commands.h"
#include "core/error.h"
#include "core/threads.h"
#include "pipeline/machine.h"

namespace delray {
namespace {

struct Command {
  const char* name;
  const char* summary;
  Work (*declare)(CLI::App& app);
};

std::vector<Command> commands() {
  return {
      {"render", "Render a scene", declare_render},
      {"check", "Report all problems in a scene, or summarise it", declare_check},
      {"reconstruct", "Make the final image of a saved frame or of buffers", declare_reconstruct},
      {"init", "Write an OBJ model's starting scene, to edit", declare_init},
      {"blur", "Blur an image or a saved frame", declare_blur},
      {"reference", "Render an unbiased image with error bars", declare_reference},
      {"merge", "Add up frames of different samples", declare_merge},
      {"compare", "Measure an image's error against a reference", declare_compare},
      {"study", "Measure how methods converge", declare_study},
  };
}

int run(int argc, char** argv) {
  CLI::App app("A gradient-domain path tracer with its denoiser built in", "delray");
  app.set_version_flag("--version", "delray " DELRAY_VERSION);
  app.require_subcommand(0, 1);
  int threads = default_threads();
  std::map<const CLI::App*, Work> work;
  for (const Command& command : commands()) {
    CLI::App* own = app.add_subcommand(command.name, command.summary);
    work[own] = command.declare(*own);
    own->add_option("--threads", threads, "Threads to use (default: one per core that may be used)")
        ->check(CLI::Range(1, kMaxThreads));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return 2;
  }
  int status = 0;
  with_threads(threads, [&] { status = work.at(app.get_subcommands().front())(); });
  return status;
}

}  // namespace

void print_message(const std::string& message) {
  std::fprintf(stderr, "delray: %s\n", message.c_str());
}

}  // namespace delray

int main(int argc, char** argv) {
  // A write past `ulimit -f` then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return delray::run(argc, argv);
  } catch (const delray::UsageError& error) {
    delray::print_message(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    delray::print_message("out of memory");
  } catch (const std::exception& error) {
    delray::print_message(error.what());
  }
  return 1;
}
