#include "pipeline/outputs.h"

#include <algorithm>
#include <cstdlib>

#include "core/files.h"
#include "core/text.h"
#include "image/image_file.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

fs::path checkpoint_beside(const fs::path& file) { return file.string() + ".checkpoint.exr"; }
bool is_exr_name(const fs::path& file) { return output_format(file) == OutputFormat::exr; }

// A reference keeps its error bars even without its raw layers.
void write_color(const fs::path& path, const Frame& frame, const Guard& guard) {
  Frame slim(frame.header());
  slim.color = frame.color;
  if (frame.sequence == Sequence::reference) slim.standard_error = frame.standard_error;
  write_frame(path, slim, Layers::all, guard);
}

// Others can't read what lies in it.
fs::path new_temporary_folder() {
  std::string name = fs::temp_directory_path() / "delray-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot make the folder {}", name);
  return name;
}

}  // namespace

Outputs::Outputs(const RenderOptions& options, const Notify& notify)
    : layers_(options.layers),
      notify_(notify),
      guard_(options.restart, notify),
      stats_(options.stats) {
  claim(options.outputs);
  if (!stats_.empty()) guard_.claim(stats_);
}

void Outputs::claim(std::vector<fs::path> files) {
  files_ = std::move(files);
  for (const fs::path& file : files_) {
    if (is_exr_name(file) && layers_ == Layers::all && frame_file_.empty()) frame_file_ = file;
    guard_.claim(file);
  }
  if (files_.empty() || !frame_file_.empty()) return;
  frame_file_ = checkpoint_beside(files_.front());
  if (fs::exists(frame_file_) && !holding_of(frame_file_).ours) {
    throw Error("checkpoints go to {}, which delray did not write: move it", frame_file_.string());
  }
  guard_.claim(frame_file_);
}

bool Outputs::is_replaceable(const fs::path& path) const {
  const fs::file_status status = fs::symlink_status(path);
  if (!fs::exists(status)) return true;
  const Holding holding = holding_of(path);
  return fs::is_regular_file(status) && holding.ours && !holding.is_reference() &&
         !guard_.is_input(path);
}

void Outputs::use_scene_names(const fs::path& scene, const std::vector<std::string>& names) {
  std::vector<fs::path> wanted;
  for (const std::string& name : names) {
    fs::path& path = wanted.emplace_back(fs::path(name).filename());
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".exr" || extension == ".png" || extension == ".pfm") continue;
    path.replace_extension(extension == ".hdr" ? ".exr" : ".png");
    notify_(fmt::format("delray does not write the format of {}: using {}", name, path.string()));
  }
  if (wanted.empty()) wanted = {scene.stem().concat(".png"), scene.stem().concat(".exr")};

  const auto is_free = [&](const fs::path& path) { return is_replaceable(path); };
  const auto taken = std::ranges::find_if_not(wanted, is_free);
  std::vector<fs::path> chosen = wanted;
  for (int number = 1; !std::ranges::all_of(chosen, is_free); ++number) {
    for (size_t i = 0; i < wanted.size(); ++i) chosen[i] = numbered(wanted[i], number);
  }
  if (taken != wanted.end()) {
    notify_(fmt::format("{} is {}, so it stays: using {}", taken->string(),
                        guard_.is_input(*taken) ? "an input" : "not a render by delray",
                        chosen[taken - wanted.begin()].string()));
  }
  claim(std::move(chosen));
}

bool Outputs::holds_samples() const { return std::ranges::contains(files_, frame_file_); }

std::optional<fs::path> Outputs::saved_frame() const {
  std::vector<fs::path> paths;
  for (const fs::path& file : files_) {
    if (is_exr_name(file)) paths.push_back(file);
    paths.push_back(checkpoint_beside(file));
  }
  std::erase_if(paths, [](const fs::path& path) { return !fs::exists(path); });
  if (paths.empty()) return {};
  return *std::ranges::max_element(paths, {}, [](const fs::path& path) {
    const Holding saved = holding_of(path);
    return std::tuple(saved.raw, saved.is_checkpoint(), saved.header.spp());
  });
}

void Outputs::check(const FrameHeader& start) const {
  const Holding whole = {.header = start, .raw = true, .error_bars = true};
  Holding in_exr = whole;
  in_exr.raw = layers_ == Layers::all;
  for (const fs::path& file : files_) {
    guard_.check(file, is_exr_name(file) ? in_exr : Holding{});
    if (holding_of(checkpoint_beside(file)).raw) guard_.check(checkpoint_beside(file), whole);
  }
  if (stats_.empty()) return;
  const auto is_stats = [&](const fs::path& path) {
    return Target(path).file == Target(stats_).file;
  };
  if (std::ranges::any_of(files_, is_stats) || (!files_.empty() && is_stats(frame_file_))) {
    throw UsageError("--stats would replace {}: choose another name", stats_.string());
  }
  guard_.check(stats_);
}

void Outputs::require_room(const Window& window, int channels, bool checkpoints) const {
  const int in_exr = layers_ == Layers::all ? channels : 6;
  std::vector<PlannedFile> planned;
  planned.reserve(files_.size() + 1);
  for (const fs::path& file : files_) {
    planned.push_back({file, output_bytes(file, window, in_exr), checkpoints});
  }
  delray::require_room(planned);
  if (!checkpoints || files_.empty() || holds_samples()) return;
  // The outputs themselves fit, so the render can still be had.
  try {
    planned.push_back({frame_file_, output_bytes(frame_file_, window, channels), true});
    delray::require_room(planned);
  } catch (const Error& error) {
    notify_(fmt::format("checkpoints will fail: {}", error.what()));
  }
}

// `alone` says that no EXR will be left of this frame.
void Outputs::write_file(const fs::path& file, const Frame& frame, bool alone) const {
  if (is_exr_name(file) && layers_ == Layers::color) return write_color(file, frame, guard_);
  const bool is_reference =
      frame.sequence == Sequence::reference && output_format(file) == OutputFormat::pfm;
  write_output(file, frame, Layers::all, guard_,
               alone && (is_reference || frame.render_seconds() > kLongSeconds));
}

bool Outputs::write(const Frame& frame, Samples samples, Attempts& attempts) const {
  if (files_.empty()) return false;
  const bool saved = (holds_samples() || samples == Samples::kept) &&
                     attempts.make([&] { write_frame(frame_file_, frame, Layers::all, guard_); });
  const bool alone = samples == Samples::dropped && std::ranges::none_of(files_, is_exr_name);
  for (const fs::path& file : files_) {
    if (file != frame_file_) attempts.make([&] { write_file(file, frame, alone); });
  }
  if (attempts.failed()) return saved;

  const Holding successor = {.header = frame.header(), .raw = true, .error_bars = true};
  for (const fs::path& file : files_) {
    const fs::path checkpoint = checkpoint_beside(file);
    if ((saved && checkpoint == frame_file_) || guard_.is_input(checkpoint)) continue;
    if (holding_of(checkpoint).raw) attempts.make([&] { guard_.remove(checkpoint, successor); });
  }
  return saved;
}

std::string Outputs::write_last(const Frame& frame, Samples samples, Attempts& attempts) const {
  bool saved = write(frame, samples, attempts);
  if (!attempts.failed()) return {};
  if (!saved && !holds_samples() && samples != Samples::kept) {
    saved = Attempts().make([&] { write_frame(frame_file_, frame, Layers::all, guard_); });
  }
  return saved ? fmt::format("the samples are saved in {}", frame_file_.string())
               : rescue(frame, frame_file_);
}

std::string rescue(const Frame& frame, const fs::path& wanted) {
  const fs::path name = wanted.stem().concat("-rescued.exr");
  fs::path file;
  const auto save_in = [&](const fs::path& folder) {
    file = unused_name(folder / name);
    write_frame(file, frame);
  };
  Attempts attempts;
  fs::path temporary;
  if (attempts.make([&] { save_in(wanted.parent_path()); }) ||
      attempts.make([&] { save_in({}); }) ||
      attempts.make([&] { save_in(temporary = new_temporary_folder()); })) {
    return fmt::format("the samples are saved in {}, which delray merge or --resume takes",
                       file.string());
  }
  std::error_code ignored;
  fs::remove(temporary, ignored);
  return "the samples could not be saved in the working or the temporary directory either";
}

}  // namespace delray
