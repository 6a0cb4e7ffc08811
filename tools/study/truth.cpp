#include "study/truth.h"

#include <algorithm>

#include "image/frame_file.h"
#include "image/image_file.h"
#include "pipeline/layers.h"
#include "pipeline/outputs.h"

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

bool is_met(const Goal& goal, const Frame& header) {
  if (!setting(header, kUnfinishedSetting).empty()) return false;
  const std::string error = setting(header, "relmse");
  return (!goal.samples && !goal.target_error) ||
         (goal.samples && header.spp() >= goal.samples->end) ||
         (goal.target_error && !error.empty() && std::stod(error) <= *goal.target_error);
}

void require_same_scene(const Layout& layout, const Frame& header) {
  if (header.scene_hash.empty() || header.scene_hash == layout.blank.scene_hash) return;
  throw Error(
      "the reference {} is of another scene, resolution or --set. If that is meant, give a copy of "
      "it as a PFM",
      layout.reference_file().string());
}

}  // namespace

void make_truth(const Layout& layout, const RenderHooks& hooks) {
  const StudyOptions& study = layout.options;
  const fs::path file = layout.reference_file();
  // A reference that the user names is replaced by nothing, and grows only if asked to.
  const bool is_own = study.reference.empty();
  RenderOptions options;
  options.restart = is_own && study.restart;
  options.resume = !options.restart && fs::exists(file);
  options.crop = study.crop;
  Goal& goal = options;
  goal = study.reference_goal;
  if (goal.empty() && (is_own || !options.resume)) goal = default_goal(layout.levels.back());

  if (options.resume) {
    if (!is_frame_file(file)) return;
    const Frame header = read_frame_header(file);
    if (is_own) layout.holds(file);
    require_same_scene(layout, header);
    if (sequence_of(header) != Sequence::reference || is_met(goal, header)) return;
    options.seed = header.seed;
    options.crop = header.window;
    options.gradients = setting(header, "integrator") != "path";
  } else if (output_format(file) != OutputFormat::exr) {
    throw Error("there is no {}, and a reference can be made only as an .exr", file.string());
  }
  options.scene = study.scene;
  options.overrides = study.overrides;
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
  Picture own = {"the study", {}, {}, blank.window, {0, 0, blank.full_width, blank.full_height}};
  Picture picture = read_picture(file);
  match_windows(picture, own);
  if (own.window != blank.window) throw Error("{} covers only part of the study", file.string());
  return picture;
}

Picture read_truth(const Layout& layout, std::vector<std::string>& notes) {
  const fs::path file = layout.reference_file();
  Picture truth = read_matching(layout, file);
  if (is_frame_file(file)) {
    const Frame header = read_frame_header(file);
    require_same_scene(layout, header);
    const std::string spec = setting(header, "reconstruct"),
                      method = spec.substr(0, spec.find(':'));
    if ((method != "none" && method != "l2" && method != "unbiased") ||
        !setting(header, "blur").empty()) {
      notes.emplace_back(
          "The reference is denoised or blurred, which favours methods like its own. delray "
          "reference makes an unbiased one.");
    }
  }
  if (truth.low_dynamic_range) {
    notes.emplace_back("The reference is clipped and taken as sRGB, which counts as error.");
  }
  if (truth.standard_error.empty()) {
    notes.emplace_back("The reference has no standard error, so its noise counts as bias.");
  }
  return truth;
}

}  // namespace delray
