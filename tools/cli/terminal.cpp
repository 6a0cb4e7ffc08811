#include "terminal.h"

#include <atomic>
#include <csignal>
#include <ctime>
#include <memory>

#include "commands.h"
#include "progress_bar.h"

namespace delray {
namespace {

// When the first signal came, on the monotonic clock; 0 until then.
std::atomic<double> stop_time = 0;

void on_signal(int number) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const double now = double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
  if (stop_time == 0) stop_time = now;
  // Programs such as `timeout` send one signal twice, which is not a second Ctrl-C.
  if (number == SIGINT && now > stop_time + 1) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

void catch_signals() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  // The usual warning of a job scheduler's time limit.
  std::signal(SIGUSR1, on_signal);
  // `nohup` has it ignored.
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  // A closed log is no reason to die with samples unsaved.
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace

RenderHooks terminal_hooks(bool quiet) {
  catch_signals();
  const auto bar = std::make_shared<ProgressBar>();
  RenderHooks hooks;
  hooks.notify = [bar](const std::string& message) {
    bar->clear();
    print_message(message);
  };
  if (!quiet) hooks.progress = [bar](const Progress& progress) { bar->show(progress); };
  hooks.should_stop = [] { return stop_time != 0; };
  return hooks;
}

}  // namespace delray
