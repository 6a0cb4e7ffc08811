#include "pipeline/render.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/dispatch.h"
#include "core/files.h"
#include "core/stopwatch.h"
#include "core/threads.h"
#include "pipeline/farm.h"
#include "pipeline/frame_sum.h"
#include "pipeline/layers.h"
#include "pipeline/machine.h"
#include "pipeline/plan.h"
#include "pipeline/preview.h"

namespace delray {
namespace {

constexpr double kPassSeconds = 0.25;
constexpr int64_t kPassStep = 8;
constexpr double kCheckpointSeconds = 60, kPreviewSeconds = 0.25;
// Tracing between two of them lasts at least this many times as long as the last one took.
constexpr double kCheckpointSpacing = 30, kPreviewSpacing = 4;
// Fewer samples than this say too little about the error to stop on.
constexpr int64_t kFirstErrorCheck = 4 * int64_t(kBatches);

void say_nothing(const std::string& /*message*/) {}

void write_stats(const std::filesystem::path& path, const RenderResult& result) {
  std::vector<std::string> seconds;
  seconds.reserve(result.seconds.size());
  for (const auto& [stage, time] : result.seconds) {
    seconds.push_back(fmt::format("\"{}\": {:.6f}", stage, time));
  }
  std::vector<std::string> members = {
      fmt::format("\"spp\": {}", result.frame.spp()),
      fmt::format("\"rays\": {}", result.rays),
      fmt::format("\"bad_samples\": {}", tally(result.frame, kBadSamplesSetting)),
      fmt::format("\"threads\": {}", thread_count()),
      fmt::format("\"instruction_set\": \"{}\"", name_of(instruction_set())),
      fmt::format("\"peak_memory_bytes\": {:.0f}", peak_memory()),
      fmt::format("\"seconds\": {{{}}}", fmt::join(seconds, ", "))};
  const std::string error = setting(result.frame, "relmse");
  if (!error.empty() && std::isfinite(std::stod(error))) members.push_back("\"relmse\": " + error);
  write_file(path, [&](std::ofstream& out) {
    out << fmt::format("{{\n  {}\n}}\n", fmt::join(members, ",\n  "));
  });
}

// The first `count` samples of the ranges.
std::vector<SampleRange> first_samples(std::vector<SampleRange> ranges, int64_t count) {
  for (SampleRange& range : ranges) {
    range.end = range.begin + std::min(range.end - range.begin, count);
    count -= range.end - range.begin;
  }
  std::erase_if(ranges, [](const SampleRange& range) { return range.begin == range.end; });
  return ranges;
}

class Run {
 public:
  Run(const RenderOptions& options, const RenderHooks& hooks, Plan plan)
      : options_(options),
        hooks_(hooks),
        plan_(std::move(plan)),
        wanted_(plan_.goal.samples.value_or(SampleRange{})),
        sum_(*plan_.world, plan_.sampling),
        next_checkpoint_(options.checkpoint_seconds.value_or(kCheckpointSeconds)) {
    rehearse(plan_.finishing, plan_.blank);
    first_rays_ = tally(plan_.saved, kRaysSetting);
    if (plan_.saved.spp() > 0) sum_.add(std::move(plan_.saved));
    first_spp_ = spp();
    expected_spp_ = double(spp() + count_samples(missing()));
    if (options.preview) {
      preview_.emplace("delray " + options.scene.string(), options.preview_port, hooks.notify);
    }
  }

  RenderResult complete(double load_seconds) {
    clock_ = {};
    bool reached = false;
    try {
      reached = trace_to_goal();
    } catch (...) {
      // A farm may fail after it has delivered much.
      if (hooks_.farm && spp() > first_spp_) try_checkpoint();
      throw;
    }
    if (stopped_ && !reached) stop();

    RenderResult result{sum_.take(), 0, {}, plan_.outputs.files()};
    Frame& frame = result.frame;
    result.rays = tally(frame, kRaysSetting) - first_rays_;
    result.seconds = {{"load", load_seconds}, {"render", clock_.seconds() - saving_seconds_}};
    finish(frame, hooks_.notify);
    frame.seconds["load"] = load_seconds;
    for (const char* stage : {"reconstruct", "post"}) result.seconds[stage] = frame.seconds[stage];
    if (preview_) preview_->show(frame);

    // Time ran out before another goal was met, so --resume has something left to do.
    const Goal rest = {plan_.asked.samples, {}, plan_.asked.target_error};
    const bool resumable = !reached && !rest.empty();
    const Stopwatch writing;
    label(frame, resumable ? rest : Goal{});
    plan_.outputs.write(frame, resumable);
    result.seconds["write"] = writing.seconds() + saving_seconds_;
    if (!options_.stats.empty()) write_stats(options_.stats, result);
    return result;
  }

 private:
  int64_t spp() const { return count_samples(sum_.samples()); }
  std::vector<SampleRange> missing() const { return missing_samples(wanted_, sum_.samples()); }
  double seconds_left() const {
    return plan_.goal.seconds.value_or(std::numeric_limits<double>::infinity()) - clock_.seconds();
  }

  // False if time ran out or the user said stop.
  bool trace_to_goal() {
    if (!plan_.goal.target_error) return trace(missing());
    for (int64_t next = kFirstErrorCheck;;) {
      if (!trace(first_samples(missing(), std::max<int64_t>(next - spp(), 0)))) return false;
      if (missing().empty()) return true;
      const double excess = measure_error() / *plan_.goal.target_error;
      if (excess <= 1) return true;
      const auto now = double(spp());
      expected_spp_ = std::min(now * excess, now + double(count_samples(missing())));
      next = int64_t(std::ceil(now * std::clamp(1.02 * excess, 1.05, 2.0)));
    }
  }

  // Infinite if there is no estimate yet.
  double measure_error() {
    double error = std::numeric_limits<double>::infinity();
    sum_.inspect([&](Frame& frame) {
      if (!has_both_halves(frame)) return;
      finish(frame, say_nothing);
      if (const double found = estimated_relmse(frame); !std::isnan(found)) error = found;
    });
    return error;
  }

  bool trace(const std::vector<SampleRange>& ranges) {
    const int64_t end = spp() + count_samples(ranges);
    if (hooks_.farm && !ranges.empty()) {
      hooks_.farm({plan_.world->scene, plan_.sampling, ranges,
                   [&](int64_t waiting) {
                     report_progress(spp() + waiting);
                     return !told_to_stop() && (seconds_left() > 0 || spp() + waiting == 0);
                   },
                   [&] { return checkpoint_is_due() || preview_is_due(); },
                   [&](std::vector<Frame> frames) {
                     for (Frame& frame : frames) sum_.add(std::move(frame));
                     if (!frames.empty() && spp() < end) between_passes();
                   }});
      return spp() == end;
    }
    for (SampleRange range : ranges) {
      while (range.begin < range.end) {
        if (told_to_stop()) return false;
        const int64_t count = std::min(next_pass_size(), range.end - range.begin);
        if (count == 0) return false;
        const Stopwatch pass;
        sum_.trace({range.begin, range.begin + count});
        seconds_per_sample_ = pass.seconds() / double(count);
        range.begin += count;
        report_progress(spp());
        if (!missing().empty()) between_passes();
      }
    }
    return true;
  }

  // A small picture's passes are cut short, so that Ctrl-C is soon obeyed. The last one ends as
  // near as it can to the time budget.
  int64_t next_pass_size() const {
    const int64_t usual = sum_.pass_size(), least = std::min(usual, kPassStep);
    if (seconds_per_sample_ == 0) return std::max(usual / 64, plan_.goal.seconds ? 1 : least);
    const auto steps = int64_t(kPassSeconds / seconds_per_sample_ / double(kPassStep));
    const int64_t size = std::clamp(steps * kPassStep, least, usual);
    return std::llround(std::clamp(seconds_left() / seconds_per_sample_, 0.0, double(size)));
  }

  bool told_to_stop() { return stopped_ = stopped_ || hooks_.should_stop(); }

  void report_progress(int64_t count) const {
    const double seconds = clock_.seconds(), done = double(count - first_spp_);
    double fraction = std::min(done / std::max(expected_spp_ - double(first_spp_), 1.0), 1.0);
    if (plan_.goal.seconds) fraction = std::clamp(seconds / *plan_.goal.seconds, fraction, 1.0);
    // Until the error has been measured, nobody knows how long a target will take.
    const bool known = fraction > 1e-6;
    hooks_.progress({count, fraction, known ? seconds * (1 - fraction) / fraction : 0});
  }

  bool checkpoint_is_due() const {
    return !plan_.outputs.files().empty() && clock_.seconds() >= next_checkpoint_;
  }
  bool preview_is_due() const { return preview_ && clock_.seconds() >= next_preview_; }

  void between_passes() {
    if (stopped_ || seconds_left() < seconds_per_sample_ / 2) return;
    // Runs `work`, and returns how long it took.
    const auto timed = [&](const auto& work) {
      const Stopwatch watch;
      work();
      saving_seconds_ += watch.seconds();
      return watch.seconds();
    };
    if (checkpoint_is_due()) {
      const double cost = timed([&] { try_checkpoint(); });
      next_checkpoint_ = clock_.seconds() + options_.checkpoint_seconds.value_or(std::max(
                                                kCheckpointSeconds, kCheckpointSpacing * cost));
    }
    if (preview_is_due()) {
      const double cost = timed([&] { show_preview(); });
      next_preview_ = clock_.seconds() + std::max(kPreviewSeconds, kPreviewSpacing * cost);
    }
  }

  void show_preview() {
    if (!preview_ || !preview_->connect()) return;
    sum_.inspect([&](Frame& frame) {
      finish(frame, say_nothing);
      preview_->show(frame);
    });
  }

  void label(Frame& frame, const Goal& rest) const {
    for (const auto& [key, value] : plan_.blank.settings) frame.settings[key] = value;
    frame.settings.erase(kUnfinishedSetting);
    record_goal(frame, rest);
  }

  void save_unfinished(Frame& frame) const {
    Goal rest = plan_.asked;
    if (rest.seconds) rest.seconds = std::max(seconds_left(), 0.0);
    label(frame, rest);
    frame.settings[kUnfinishedSetting] = "yes";
    plan_.outputs.write(frame, true);
  }

  // Whatever goes wrong in the reconstruction, the samples are saved.
  void finish(Frame& frame, const Notify& notify) const {
    try {
      finish_frame(frame, plan_.finishing, notify);
    } catch (const std::exception&) {
      finish_frame(frame, {}, say_nothing);
      save_unfinished(frame);
      throw;
    }
  }

  void checkpoint() {
    if (plan_.outputs.files().empty()) return;
    sum_.inspect([&](Frame& frame) {
      finish(frame, say_nothing);
      save_unfinished(frame);
    });
  }

  // The disk may have room again by the next one.
  void try_checkpoint() {
    try {
      checkpoint();
    } catch (const Error& error) {
      hooks_.notify(fmt::format("the checkpoint failed: {}", error.what()));
    }
  }

  [[noreturn]] void stop() {
    if (spp() == 0 || plan_.outputs.files().empty()) throw Stopped("stopped, with nothing saved");
    checkpoint();
    throw Stopped("stopped at {} spp, which are saved in {}: --resume continues", spp(),
                  plan_.outputs.frame_file().string());
  }

  const RenderOptions& options_;
  const RenderHooks& hooks_;
  Plan plan_;
  SampleRange wanted_;
  Accumulator sum_;
  std::optional<Preview> preview_;

  Stopwatch clock_;
  double next_checkpoint_, next_preview_ = 0;
  double saving_seconds_ = 0, seconds_per_sample_ = 0;
  int64_t first_spp_ = 0, first_rays_ = 0;
  double expected_spp_ = 0;
  bool stopped_ = false;
};

RenderResult run(const RenderOptions& options, const RenderHooks& hooks, bool is_reference) {
  const Stopwatch loading;
  Run job(options, hooks, plan_render(options, is_reference, hooks.notify));
  return job.complete(loading.seconds());
}

}  // namespace

std::string describe(const Progress& progress) {
  std::string text =
      fmt::format("{:3.0f}%  {} spp", std::floor(100 * progress.fraction), progress.spp);
  if (const auto left = int64_t(std::ceil(progress.seconds_left)); left > 0) {
    text += fmt::format("  {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
  }
  return text;
}

RenderResult render(const RenderOptions& options, const RenderHooks& hooks) {
  return run(options, hooks, false);
}

RenderResult reference(const RenderOptions& options, const RenderHooks& hooks) {
  return run(options, hooks, true);
}

}  // namespace delray
