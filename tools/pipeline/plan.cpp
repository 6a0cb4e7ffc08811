#include "pipeline/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "frame/frame_sum.h"
#include "pipeline/budget.h"
#include "pipeline/error_target.h"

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
}

// The header is no more to be trusted than the command line.
Goal recorded_goal(const FrameHeader& saved) {
  if (saved.goal.samples) check_samples(*saved.goal.samples);
  return saved.goal;
}

// The file to go on from. A reference goes on from itself unasked.
std::optional<fs::path> frame_to_continue(const RenderOptions& options, const Plan& plan,
                                          const Notify& notify) {
  std::optional<fs::path> path = plan.outputs.saved_frame();
  if (options.resume) {
    if (!path)
      notify(fmt::format("there is no {} to resume, so this is a new render",
                         plan.outputs.frame_file().string()));
    return path;
  }
  const bool is_reference = plan.sampling.sequence == Sequence::reference;
  if (!path || !is_reference || options.restart || !holding_of(*path).is_reference()) return {};
  return path;
}

// A reference without raw layers can't be continued, but it may be all that is asked for.
bool is_complete_as_it_is(const fs::path& path, const RenderOptions& options, const Plan& plan) {
  const Holding saved = holding_of(path);
  return !saved.raw && saved.is_reference() && options.layers == Layers::color &&
         same_sampling(saved.header, plan.blank) && !saved.header.unfinished &&
         is_met(plan.goal, saved.header);
}

void set_goal(const RenderOptions& options, const FrameHeader& saved, int64_t scene_spp,
              Plan& plan) {
  const bool reference = plan.sampling.sequence == Sequence::reference;
  plan.asked = static_cast<const Goal&>(options);
  if (!options.samples && !options.target_error) {
    plan.asked = recorded_goal(saved);
    if (options.seconds) plan.asked.seconds = options.seconds;
  }
  plan.goal = plan.asked;
  if (plan.goal.empty() && reference) plan.goal.target_error = kDefaultTargetError;
  if (!plan.goal.samples) plan.goal.samples = {0, plan.goal.empty() ? scene_spp : kMaxSamples};
  if (plan.goal.target_error && !reference) throw UsageError("only a reference has a target error");
}

// Adopts the saved frame's sequence, and throws unless this run can add to it.
FrameHeader continuable_header(const fs::path& path, Plan& plan) {
  try {
    FrameHeader header = read_raw_header(path);
    if (plan.sampling.sequence == Sequence::plain && header.sequence == Sequence::batches) {
      plan.blank.sequence = plan.sampling.sequence = Sequence::batches;
    }
    require_compatible(header, path.string(), plan.blank, "this run");
    return header;
  } catch (const Error& error) {
    if (!holding_of(path).is_reference()) throw;
    throw Error("{}. Choose another name, or discard that reference with --restart", error.what());
  }
}

// The saved frame decides which layers go on being made.
void continue_from(const fs::path& path, Plan& plan) {
  plan.saved = read_raw_frame(path);
  for (const std::string& object : plan.sampling.objects) {
    if (plan.saved.extra_layers.contains(coverage_layer(object))) continue;
    throw Error("cannot blur the object \"{}\": {} was begun without that blur", object,
                path.string());
  }
  plan.sampling.objects.clear();
  for (const auto& [name, image] : plan.saved.extra_layers) {
    if (const auto object = covered_object(name)) plan.sampling.objects.push_back(*object);
  }
}

// Only the view can tell whether a saved frame of 0.1 still shows the scene.
void require_same_picture(const fs::path& path, const View& view, Plan& plan) {
  record_rules(plan.blank, view);
  if (!is_outdated(plan.saved, plan.blank)) return;
  throw Error("{}, so it can't be continued. Choose another name, or discard it with --restart",
              describe_outdated(path.string()));
}

}  // namespace

bool is_met(const Goal& goal, const FrameHeader& header) {
  return (goal.samples && missing_samples(*goal.samples, header.samples).empty()) ||
         (goal.target_error && ErrorChecks(header).confirm(*goal.target_error, header.spp()));
}

Plan plan_render(const RenderOptions& options, bool reference, const Notify& notify) {
  // What needs no scene comes first, because a large one takes a while to load.
  check_options(options);
  if (!options.reconstruct.empty()) plan_finishing(options, {}, reference, notify);
  Plan plan{.outputs = Outputs(options, notify)};

  const std::shared_ptr<OpenScene> scene = options.scene.open(options.overrides, notify);
  const RenderDefaults& defaults = scene->shot().defaults;
  plan.finishing = plan_finishing(
      options, {options.scene.name, defaults.reconstruct, defaults.blurs, options.scene.folder},
      reference, notify);
  for (const fs::path& file : scene->files()) plan.outputs.guard().add_input(file);
  for (const fs::path& mask : plan.finishing.masks()) plan.outputs.guard().add_input(mask);
  if (options.outputs.empty() && options.scene_outputs) {
    plan.outputs.use_scene_names(options.scene.name, defaults.outputs);
  }
  plan.sampling = {{options.gradients, options.seed, options.crop, plan.finishing.objects()}};
  if (needs_halves(plan.finishing.reconstruction)) plan.sampling.sequence = Sequence::batches;
  if (reference) plan.sampling.sequence = Sequence::reference;

  plan.blank = blank_frame(scene->shot(), plan.sampling);
  plan.blank.overrides = fmt::to_string(fmt::join(scene->overrides(), " "));
  plan.blank.scene_digest = fmt::format("{:016x}", scene->text_hash());

  const std::optional<fs::path> saved = frame_to_continue(options, plan, notify);
  set_goal(options, saved ? holding_of(*saved).header : FrameHeader{}, defaults.spp, plan);
  if (saved && is_complete_as_it_is(*saved, options, plan)) {
    plan.saved = read_frame(*saved);
    if (predates_rules(plan.saved)) require_same_picture(*saved, scene->view(), plan);
    plan.outputs.check(plan.saved);
    return plan;
  }
  plan.outputs.check(saved ? continuable_header(*saved, plan) : plan.blank.header());

  const Window window =
      intersection(plan.blank.window, {0, 0, plan.blank.full_width, plan.blank.full_height});
  require_memory_to_render(
      window, render_bytes(window, plan.sampling, plan.finishing) + scene->bytes_to_build());
  plan.outputs.require_room(window, frame_channels(plan.sampling, plan.finishing.reconstruction),
                            true);
  plan.scene = scene;
  if (saved) continue_from(*saved, plan);
  if (predates_rules(plan.saved)) require_same_picture(*saved, scene->view(), plan);
  if (saved && !options.resume) {
    notify(fmt::format("going on from the {} spp in {}; --restart would discard them",
                       plan.saved.spp(), saved->string()));
  }
  return plan;
}

}  // namespace delray
