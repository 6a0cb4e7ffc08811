#include "pipeline/render.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/allowance.h"
#include "core/dispatch.h"
#include "core/stopwatch.h"
#include "core/threads.h"
#include "frame/frame_sum.h"
#include "pipeline/checkpoints.h"
#include "pipeline/error_target.h"
#include "pipeline/farm.h"
#include "pipeline/plan.h"
#include "pipeline/preview.h"
#include "transport/visible_light.h"

namespace delray {
namespace {

constexpr double kPassSeconds = 0.25;
constexpr int64_t kPassStep = 8;
constexpr double kPreviewSeconds = 0.25, kPreviewSpacing = 4;

void say_nothing(const std::string& /*message*/) {}

std::string stats_json(const RenderResult& result) {
  std::vector<std::string> seconds;
  seconds.reserve(result.seconds.size());
  for (const auto& [stage, time] : result.seconds) {
    seconds.push_back(fmt::format("\"{}\": {:.6f}", stage, time));
  }
  std::vector<std::string> members = {
      fmt::format("\"spp\": {}", result.frame.spp()),
      fmt::format("\"rays\": {}", result.rays),
      fmt::format("\"bad_samples\": {}", result.frame.bad_samples),
      fmt::format("\"threads\": {}", thread_count()),
      fmt::format("\"instruction_set\": \"{}\"", name_of(instruction_set())),
      fmt::format("\"peak_memory_bytes\": {:.0f}", peak_memory()),
      fmt::format("\"seconds\": {{{}}}", fmt::join(seconds, ", "))};
  if (const std::optional<double> error = result.frame.relmse; error && std::isfinite(*error)) {
    members.push_back(fmt::format("\"relmse\": {:.6g}", *error));
  }
  return fmt::format("{{\n  {}\n}}\n", fmt::join(members, ",\n  "));
}

void write_stats(const RenderOptions& options, const Outputs& outputs, const RenderResult& result,
                 Attempts& attempts) {
  if (options.stats.empty()) return;
  attempts.make([&] { outputs.guard().write_text(options.stats, stats_json(result)); });
}

// Infinite if the frame has no estimate.
double error_of(const FrameHeader& frame) {
  return frame.relmse >= 0 ? *frame.relmse : std::numeric_limits<double>::infinity();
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
        sum_(plan_.scene->view(), plan_.sampling),
        checks_(plan_.saved.spp() > 0 ? plan_.saved : plan_.blank,
                plan_.sampling.sequence == Sequence::reference ? rare_light_of(plan_.scene->scene())
                                                               : RareLight{}),
        checkpoints_(sum_, options.checkpoint_seconds, hooks.notify, checkpoint_saver()) {
    rehearse(plan_.finishing, plan_.blank);
    plan_.scene->view().sky_guide(wanted_.end - 1);  // so that making it counts as loading
    first_rays_ = plan_.saved.rays;
    if (plan_.saved.spp() > 0) sum_.add(std::move(plan_.saved));
    if (plan_.sampling.sequence != Sequence::plain) {
      expected_emission_ =
          DELRAY_DISPATCH(expected_emission)(plan_.scene->view(), plan_.blank.window);
    }
    first_spp_ = spp();
    expected_spp_ = double(spp() + count_samples(missing()));
    if (options.preview) {
      preview_.emplace("delray " + options.scene.name, options.preview_port, hooks.notify);
    }
  }

  RenderResult complete(double load_seconds) {
    clock_ = {};
    bool reached = false;
    try {
      reached = trace_to_goal();
    } catch (...) {
      // A farm may fail after it has delivered much.
      if (hooks_.farm && spp() > first_spp_) checkpoints_.try_to_save_last();
      throw;
    }
    if (stopped_ && !reached) stop();

    RenderResult result{sum_.take(), 0, {}, plan_.outputs.files(), plan_.outputs.guard().inputs()};
    Frame& frame = result.frame;
    result.rays = frame.rays - first_rays_;
    result.seconds = {{"load", load_seconds}, {"render", clock_.seconds() - saving_seconds_}};
    finish(frame, hooks_.notify);
    frame.seconds.load = load_seconds;
    result.seconds["reconstruct"] = frame.seconds.reconstruct.value_or(0);
    result.seconds["post"] = frame.seconds.post.value_or(0);
    if (preview_) preview_->show(frame);

    if (plan_.sampling.sequence == Sequence::reference) checks_.add(frame.spp(), error_of(frame));

    // Time ran out before another goal was met, so --resume has something left to do.
    const Goal rest = {plan_.asked.samples, {}, plan_.asked.target_error};
    const bool resumable = !reached && !rest.empty();
    const Stopwatch writing;
    label(frame, resumable ? rest : Goal{});
    Attempts attempts;
    const std::string outcome = plan_.outputs.write_last(
        frame, resumable ? Outputs::Samples::kept : Outputs::Samples::dropped, attempts);
    result.seconds["write"] = writing.seconds() + saving_seconds_;
    write_stats(options_, plan_.outputs, result, attempts);
    attempts.throw_failures(outcome);
    report_on_target(frame);
    doubt_estimate(frame);
    return result;
  }

 private:
  int64_t spp() const { return count_samples(sum_.samples()); }
  std::vector<SampleRange> missing() const { return missing_samples(wanted_, sum_.samples()); }
  double seconds_left() const {
    return plan_.goal.seconds.value_or(std::numeric_limits<double>::infinity()) - clock_.seconds();
  }

  // False if time ran out, the user said stop, or the image stays black.
  bool trace_to_goal() {
    if (!plan_.goal.target_error) return trace(missing());
    const double target = *plan_.goal.target_error;
    while (!checks_.confirm(target, spp())) {
      const int64_t next = checks_.next_spp(target, spp());
      if (!trace(first_samples(missing(), next - spp()))) return false;
      if (missing().empty()) return true;
      sum_.inspect([&](Frame& frame) {
        finish(frame, say_nothing);
        checks_.add(frame.spp(), error_of(frame));
      });
      if (gives_up()) return false;
      expected_spp_ =
          std::min(checks_.expected_spp(target), double(spp() + count_samples(missing())));
    }
    return true;
  }

  // With no other limit, it would never end.
  bool gives_up() const {
    return checks_.is_hopeless() && !plan_.asked.samples && !plan_.asked.seconds;
  }

  void report_on_target(const Frame& frame) const {
    const std::optional<double> target = plan_.goal.target_error;
    if (!target || checks_.confirm(*target, frame.spp())) return;
    if (gives_up()) {
      throw Error(
          "the image is still black at {} spp, so it has not converged: no light reaches the "
          "camera, or only by paths that are not found. To go on, give --spp or --time",
          frame.spp());
    }
    hooks_.notify(
        fmt::format("the target of {} is not {}: --resume continues", *target,
                    error_of(frame) > *target ? "reached" : "confirmed by enough samples"));
  }

  void doubt_estimate(const Frame& frame) const {
    if (plan_.goal.target_error || double(frame.spp()) >= checks_.spp_for_caustics(error_of(frame)))
      return;
    hooks_.notify(
        fmt::format("the estimated error may be far too low: under so bright a light, it can take "
                    "{:.0f} spp to find the caustics of smooth glass or metal",
                    std::ceil(checks_.spp_for_caustics(0))));
  }

  bool trace(const std::vector<SampleRange>& ranges) {
    const int64_t end = spp() + count_samples(ranges);
    if (hooks_.farm && !ranges.empty()) {
      hooks_.farm({plan_.scene->scene(), plan_.scene->shot(), plan_.sampling, ranges,
                   [&](int64_t waiting) {
                     report_progress(spp() + waiting);
                     return !told_to_stop() && (seconds_left() > 0 || spp() + waiting == 0);
                   },
                   [&] { return checkpoints_.is_due() || preview_is_due(); },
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

  bool preview_is_due() const { return preview_ && previews_.is_due(); }

  void between_passes() {
    if (stopped_ || seconds_left() < seconds_per_sample_ / 2) return;
    saving_seconds_ += checkpoints_.save_if_due();
    saving_seconds_ += previews_.run_if_due([&] { show_preview(); });
  }

  void show_preview() {
    if (!preview_ || !preview_->connect()) return;
    sum_.inspect([&](Frame& frame) {
      finish(frame, say_nothing);
      preview_->show(frame);
    });
  }

  // A resumed frame, or one from a farm, may say otherwise than this run.
  void label(FrameHeader& frame, const Goal& rest) const {
    frame.overrides = plan_.blank.overrides;
    frame.scene_digest = plan_.blank.scene_digest;
    if (plan_.blank.rules) frame.rules = plan_.blank.rules;
    frame.unfinished = false;
    frame.goal = rest;
    frame.error_checks = checks_.recent();
  }

  // `last` says that there will be no other chance to save the samples.
  void save_unfinished(Frame& frame, bool last) const {
    Goal rest = plan_.asked;
    if (rest.seconds) rest.seconds = std::max(seconds_left(), 0.0);
    label(frame, rest);
    frame.unfinished = true;
    Attempts attempts;
    if (last) {
      attempts.throw_failures(plan_.outputs.write_last(frame, Outputs::Samples::kept, attempts));
    } else {
      plan_.outputs.write(frame, Outputs::Samples::kept, attempts);
      attempts.throw_failures();
    }
  }

  // Whatever goes wrong in the reconstruction, the samples are saved.
  void finish(Frame& frame, const Notify& notify) const {
    try {
      if (!expected_emission_.empty()) frame.expected_emission = expected_emission_;
      finish_frame(frame, plan_.finishing, notify);
    } catch (const std::exception&) {
      finish_frame(frame, {}, say_nothing);
      save_unfinished(frame, true);
      throw;
    }
  }

  Checkpoints::Save checkpoint_saver() const {
    if (plan_.outputs.files().empty()) return {};
    return [this](Frame& frame, bool last) {
      finish(frame, say_nothing);
      save_unfinished(frame, last);
    };
  }

  [[noreturn]] void stop() {
    if (spp() == 0 || plan_.outputs.files().empty()) throw Stopped("stopped, with nothing saved");
    checkpoints_.save_last();
    throw Stopped("stopped at {} spp, which are saved in {}: --resume continues", spp(),
                  plan_.outputs.frame_file().string());
  }

  const RenderOptions& options_;
  const RenderHooks& hooks_;
  Plan plan_;
  SampleRange wanted_;
  Accumulator sum_;
  ErrorChecks checks_;
  Checkpoints checkpoints_;
  Image expected_emission_;
  std::optional<Preview> preview_;
  Periodic previews_{0, kPreviewSeconds, kPreviewSpacing};

  Stopwatch clock_;
  double saving_seconds_ = 0, seconds_per_sample_ = 0;
  int64_t first_spp_ = 0, first_rays_ = 0;
  double expected_spp_ = 0;
  bool stopped_ = false;
};

RenderResult reuse(const RenderOptions& options, Plan plan, double load_seconds) {
  RenderResult result{std::move(plan.saved),
                      0,
                      {{"load", load_seconds}},
                      plan.outputs.files(),
                      plan.outputs.guard().inputs()};
  for (const char* stage : {"render", "reconstruct", "post", "write"}) result.seconds[stage] = 0;
  Attempts attempts;
  plan.outputs.write(result.frame, Outputs::Samples::elsewhere, attempts);
  write_stats(options, plan.outputs, result, attempts);
  attempts.throw_failures();
  return result;
}

RenderResult run(const RenderOptions& options, const RenderHooks& hooks, bool is_reference) {
  const Stopwatch loading;
  Plan plan = plan_render(options, is_reference, hooks.notify);
  if (!plan.scene) return reuse(options, std::move(plan), loading.seconds());
  Run job(options, hooks, std::move(plan));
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
