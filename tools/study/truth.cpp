#include "study/truth.h"

#include <algorithm>
#include <cmath>

#include "frame/frame_file.h"
#include "image/image_file.h"
#include "pipeline/plan.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

Goal default_goal(const StudyLevel& largest) {
  constexpr int64_t kFactor = 16, kLeastSpp = 64;
  Goal goal;
  if (largest.spp == 0) goal.seconds = kFactor * largest.budget;
  if (largest.spp > 0)
    goal.samples = {0, std::clamp(kFactor * largest.spp, kLeastSpp, kMaxSamples)};
  return goal;
}

// Whether the study leaves a reference of ours as it is.
bool is_enough(const Layout& layout, const Goal& goal, const Holding& saved) {
  const FrameHeader& header = saved.header;
  if (goal.samples && header.spp() > goal.samples->end) return true;
  if (header.unfinished && layout.makes_reference()) return false;
  // A file that can't be continued is taken at its word.
  const bool states_less =
      !saved.raw && goal.target_error && header.relmse.value_or(INFINITY) <= *goal.target_error;
  return (!goal.samples && !goal.target_error) || is_met(goal, header) || states_less ||
         (goal.samples && header.spp() >= goal.samples->end);
}

// Its own reference is set aside if a restart has changed the view, or finds it outdated.
bool is_replaced(Layout& layout) {
  const fs::path file = layout.reference_file();
  if (!layout.options.restart || !layout.options.reference.empty() || !is_frame_file(file)) {
    return false;
  }
  const FrameHeader header = read_frame_header(file);
  return !same_view(header, layout.blank) || layout.outdates(header);
}

void require_same_scene(const Layout& layout, const FrameHeader& header) {
  if (header.scene_hash.empty() || header.scene_hash == layout.blank.scene_hash) return;
  throw Error(
      "the reference {} is of another scene, resolution or --set. If that is meant, give a copy of "
      "it as a PFM",
      layout.reference_file().string());
}

}  // namespace

void check_truth(Layout& layout) {
  const fs::path file = layout.reference_file();
  if (!fs::exists(file)) {
    if (output_format(file) == OutputFormat::exr) return;
    throw Error("there is no {}, and a reference can be made only as an .exr", file.string());
  }
  if (is_replaced(layout)) return;
  if (layout.options.reference.empty() && is_frame_file(file)) {
    layout.require_same_view(file, read_frame_header(file));
  }
  std::vector<std::string> notes;
  if (layout.outdates(read_truth(layout, notes).header)) refuse_outdated_truth(layout);
}

void refuse_outdated_truth(const Layout& layout) {
  throw Error("the reference {}: {}", describe_outdated(layout.reference_file().string()),
              layout.options.reference.empty() ? "run the study with --restart to make a new one"
                                               : "give --reference a new name");
}

void make_truth(Layout& layout, const RenderHooks& hooks) {
  const StudyOptions& study = layout.options;
  const fs::path file = layout.reference_file();
  if (is_replaced(layout))
    layout.guard.set_aside(file, "is of another scene, resolution, crop or release");
  RenderOptions options;
  options.resume = fs::exists(file);
  options.crop = study.crop;
  // A reference that the user names grows only if asked to.
  Goal& goal = options;
  goal = study.reference_goal;
  if (goal.empty() && (study.reference.empty() || !options.resume)) {
    goal = default_goal(layout.whole.levels.back());
  }
  if (options.resume) {
    const Holding saved = holding_of(file);
    if (!saved.is_reference() || is_enough(layout, goal, saved)) return;
    options.seed = saved.header.seed;
    options.crop = saved.header.window;
    options.gradients = saved.header.integrator != Integrator::path;
  }
  options.scene = study.scene.opened_as(layout.scene);
  options.outputs = {file};
  hooks.notify(
      fmt::format("{} the reference {}", options.resume ? "continuing" : "making", file.string()));
  try {
    reference(options, hooks);
  } catch (const Stopped&) {
    throw Stopped("stopped: the same command goes on from here");
  }
}

Picture read_matching(const Layout& layout, const fs::path& file) {
  const Frame& blank = layout.blank;
  Picture own = {.name = "the study", .window = blank.window, .display = blank.display()};
  Picture picture = read_picture(file);
  match_windows(picture, own);
  if (own.window != blank.window) throw Error("{} covers only part of the study", file.string());
  return picture;
}

Picture read_truth(const Layout& layout, std::vector<std::string>& notes) {
  const fs::path file = layout.reference_file();
  if (!fs::exists(file)) {
    throw Error("there is no reference {} yet: run the study without --collect or --share",
                file.string());
  }
  require_same_scene(layout, holding_of(file).header);
  Picture truth = read_matching(layout, file);
  if (is_biased(truth.header)) {
    notes.emplace_back(
        "The reference is denoised or blurred, which favours methods like its own. delray "
        "reference makes an unbiased one.");
  }
  if (truth.header.unfinished) {
    notes.push_back(fmt::format("The reference is unfinished, and is used as it stands, at {} spp.",
                                truth.header.spp()));
  }
  if (truth.low_dynamic_range) {
    notes.emplace_back("The reference is clipped and may be tone-mapped, which counts as error.");
  }
  if (truth.standard_error.empty()) {
    notes.emplace_back("The reference has no standard error, so its noise counts as bias.");
  }
  return truth;
}

}  // namespace delray
