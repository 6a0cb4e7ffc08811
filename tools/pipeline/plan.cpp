#include "pipeline/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/files.h"
#include "image/text.h"
#include "pipeline/frame_sum.h"
#include "pipeline/layers.h"
#include "pipeline/machine.h"
#include "scene/load.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr double kDefaultTargetError = 1e-4;

void check_options(const RenderOptions& options) {
  if (options.resume && options.restart) throw UsageError("give --resume or --restart, not both");
  if (options.seed > kMaxSeed) throw UsageError("--seed takes numbers up to {}", kMaxSeed);
  if (options.resume && options.outputs.empty() && !options.scene_outputs) {
    throw UsageError("--resume needs the output to continue");
  }
  if (options.stats.empty()) return;
  const auto is_stats = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path)) ==
           fs::weakly_canonical(fs::absolute(options.stats));
  };
  if (is_stats(options.scene) || std::ranges::any_of(options.outputs, is_stats)) {
    throw UsageError("--stats would replace {}: choose another name", options.stats.string());
  }
  require_writable(options.stats);
}

Goal recorded_goal(const Frame& frame) {
  Goal goal;
  if (const std::string text = setting(frame, "goal_samples"); !text.empty()) {
    goal.samples = parse_samples(text);
  }
  goal.seconds = parse_number<double>(setting(frame, "goal_seconds"));
  goal.target_error = parse_number<double>(setting(frame, "goal_error"));
  return goal;
}

// An upper bound on the peak, which comes at a checkpoint of a resumed render. The parts are in
// bytes a pixel; docs/limits.md gives their sums.
double bytes_needed(const Plan& plan) {
  const Sampling& sampling = plan.sampling;
  const double sums = sampling.gradients ? 300 : 180;
  double frame = sampling.gradients ? 160 : 90;
  if (sampling.sequence != Sequence::plain) frame = sampling.gradients ? 730 : 210;
  frame += 4.0 * double(sampling.objects.size());
  const Reconstruction& method = plan.finishing.reconstruction;
  const bool light = method.method == "none" || method.method == "l2";
  const double work = (light ? 80 : 440) + (method.intermediates ? 60 : 0);

  const Window window =
      intersection(plan.blank.window, {0, 0, plan.blank.full_width, plan.blank.full_height});
  const double pixels = double(window.width) * window.height;
  // A large picture's sums are freed before it is reconstructed: see Accumulator::inspect.
  return pixels * (pixels > kLargePixels ? std::max(sums + 2 * frame, frame + work)
                                         : sums + 2 * frame + std::max(frame, work));
}

void require_memory(const Plan& plan) {
  const double needed = bytes_needed(plan), available = available_memory();
  if (needed <= available) return;
  throw Error(
      "{}x{} pixels need about {:.1f} GB of memory, and {:.1f} GB is available: lower "
      "--resolution, or render it in parts with --crop",
      plan.blank.window.width, plan.blank.window.height, needed / 1e9, available / 1e9);
}

// The saved frame decides which layers go on being made.
void continue_from(const fs::path& path, Plan& plan) {
  plan.saved = read_raw_frame(path);
  if (plan.sampling.sequence == Sequence::plain && sequence_of(plan.saved) == Sequence::batches) {
    plan.sampling.sequence = Sequence::batches;
    set_sequence(plan.blank, Sequence::batches);
  }
  require_compatible(plan.saved, path.string(), plan.blank, "this run");
  for (const std::string& object : plan.sampling.objects) {
    if (plan.saved.extra_layers.contains(coverage_layer(object))) continue;
    throw Error("cannot blur the object \"{}\": {} was begun without that blur", object,
                path.string());
  }
  plan.sampling.objects.clear();
  const std::string prefix = coverage_layer("");
  for (const auto& [name, image] : plan.saved.extra_layers) {
    if (name.starts_with(prefix)) plan.sampling.objects.push_back(name.substr(prefix.size()));
  }
}

}  // namespace

void record_goal(Frame& frame, const Goal& goal) {
  std::erase_if(frame.settings, [](const auto& entry) { return entry.first.starts_with("goal_"); });
  if (goal.samples) {
    frame.settings["goal_samples"] = fmt::format("{}:{}", goal.samples->begin, goal.samples->end);
  }
  if (goal.seconds) frame.settings["goal_seconds"] = fmt::to_string(*goal.seconds);
  if (goal.target_error) frame.settings["goal_error"] = fmt::to_string(*goal.target_error);
}

Plan plan_render(const RenderOptions& options, bool reference, const Notify& notify) {
  // What needs no scene comes first, because a large one takes a while to load.
  check_options(options);
  if (!options.reconstruct.empty()) plan_finishing(options, {}, reference, notify);
  Plan plan{{}, Outputs(options.outputs, options.layers), {}, {}, {}, {}, {}, {}};

  Scene scene = load_scene(options.scene, options.overrides, notify);
  const RenderDefaults defaults = scene.defaults;
  if (options.outputs.empty() && options.scene_outputs) {
    plan.outputs = Outputs(scene_outputs(options.scene, defaults.outputs, notify), options.layers);
  }
  plan.finishing = plan_finishing(
      options,
      {options.scene.string(), defaults.reconstruct, defaults.blurs, options.scene.parent_path()},
      reference, notify);
  plan.sampling = {{options.gradients, options.seed, options.crop, plan.finishing.objects()}};
  if (needs_halves(plan.finishing.reconstruction)) plan.sampling.sequence = Sequence::batches;
  if (reference) plan.sampling.sequence = Sequence::reference;

  plan.blank = blank_frame(scene, plan.sampling);
  plan.blank.settings[kOverridesSetting] = fmt::to_string(fmt::join(options.overrides, " "));
  plan.blank.settings[kSceneFileSetting] =
      fmt::format("{:016x}", std::hash<std::string>()(read_file(options.scene)));
  require_memory(plan);

  std::vector<fs::path> read;
  if (options.resume) {
    if (const std::optional<fs::path> path = plan.outputs.saved_frame()) {
      continue_from(read.emplace_back(*path), plan);
    } else {
      notify(fmt::format("there is no {} to resume, so this is a new render",
                         plan.outputs.frame_file().string()));
    }
  }
  if (!options.restart) plan.outputs.protect_unfinished(read);

  plan.asked = static_cast<const Goal&>(options);
  if (!options.samples && !options.target_error) {
    plan.asked = recorded_goal(plan.saved);
    if (options.seconds) plan.asked.seconds = options.seconds;
  }
  plan.goal = plan.asked;
  if (plan.goal.empty() && reference) plan.goal.target_error = kDefaultTargetError;
  if (!plan.goal.samples) plan.goal.samples = {0, plan.goal.empty() ? defaults.spp : kMaxSamples};
  if (plan.goal.target_error && !reference) throw UsageError("only a reference has a target error");

  plan.world = std::make_unique<World>(std::move(scene));
  return plan;
}

}  // namespace delray
