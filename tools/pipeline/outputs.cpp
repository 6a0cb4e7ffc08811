#include "pipeline/outputs.h"

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "core/files.h"
#include "image/exr.h"
#include "image/image_file.h"
#include "image/text.h"
#include "pipeline/batches.h"
#include "pipeline/layers.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// What a file's header says. All false for a file that is not a sound frame EXR.
struct Saved {
  bool raw = false, unfinished = false, reference = false;
  int64_t spp = 0;
};

Saved peek(const fs::path& path) {
  try {
    if (!is_frame_file(path)) return {};
    ExrPart part = read_exr_parts(path).front();
    const std::string settings = "delray/settings/";
    const bool raw = std::ranges::count(part.channels, "primal.R") > 0;
    return {raw, raw && part.text.contains(settings + kUnfinishedSetting),
            part.text[settings + "sequence"] == "reference",
            parse_number<int64_t>(part.text["delray/spp"]).value_or(0)};
  } catch (const Error&) {
    return {};
  }
}

fs::path checkpoint_beside(const fs::path& file) { return file.string() + ".checkpoint.exr"; }

bool is_replaceable(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  return !fs::exists(status) ||
         (fs::is_regular_file(status) && written_by_delray(path) && !peek(path).reference);
}

// A process that is killed inside write_file leaves its draft, ".NAME.PID.part", as large as a
// frame.
void remove_dead_drafts(const fs::path& file) {
  const std::string start = fmt::format(".{}", file.filename().string());
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(fs::absolute(file).parent_path(), ignored)) {
    const fs::path stem = entry.path().stem();
    if (entry.path().extension() != ".part" || stem.stem() != start) continue;
    const std::string suffix = stem.extension().string();
    const auto pid = suffix.empty() ? std::nullopt : parse_number<int>(suffix.substr(1));
    if (pid > 0 && kill(*pid, 0) != 0 && errno == ESRCH) fs::remove(entry.path(), ignored);
  }
}

// A reference keeps its error bars even without its raw layers.
void write_color(const fs::path& path, const Frame& frame) {
  if (sequence_of(frame) != Sequence::reference ||
      !frame.extra_layers.contains(kStandardErrorLayer)) {
    return write_output(path, frame, Layers::color);
  }
  Frame slim = header_of(frame);
  slim.color = frame.color;
  slim.extra_layers[kStandardErrorLayer] = frame.extra_layers.at(kStandardErrorLayer);
  write_output(path, slim);
}

}  // namespace

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

std::vector<fs::path> scene_outputs(const fs::path& scene, const std::vector<std::string>& names,
                                    const Notify& notify) {
  std::vector<fs::path> wanted;
  for (const std::string& name : names) {
    fs::path& path = wanted.emplace_back(fs::path(name).filename());
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".exr" || extension == ".png" || extension == ".pfm") continue;
    path.replace_extension(extension == ".hdr" ? ".exr" : ".png");
    notify(fmt::format("delray does not write the format of {}: using {}", name, path.string()));
  }
  if (wanted.empty()) wanted = {scene.stem().concat(".png"), scene.stem().concat(".exr")};

  const auto taken = std::ranges::find_if_not(wanted, is_replaceable);
  if (taken == wanted.end()) return wanted;
  for (int number = 1;; ++number) {
    std::vector<fs::path> numbered;
    numbered.reserve(wanted.size());
    for (const fs::path& path : wanted) {
      numbered.emplace_back(
          fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
    }
    if (!std::ranges::all_of(numbered, is_replaceable)) continue;
    notify(fmt::format("{} is not a render by delray, so it stays: using {}", taken->string(),
                       numbered[taken - wanted.begin()].string()));
    return numbered;
  }
}

Outputs::Outputs(std::vector<fs::path> files, Layers layers)
    : files_(std::move(files)), layers_(layers) {
  for (const fs::path& file : files_) {
    const bool whole = output_format(file) == OutputFormat::exr && layers == Layers::all;
    if (whole && frame_file_.empty()) frame_file_ = file;
    require_writable(file);
    remove_dead_drafts(file);
  }
  if (files_.empty() || !frame_file_.empty()) return;
  frame_file_ = checkpoint_beside(files_.front());
  if (fs::exists(frame_file_) && !written_by_delray(frame_file_)) {
    throw Error("checkpoints go to {}, which delray did not write: move it", frame_file_.string());
  }
  require_writable(frame_file_);
  remove_dead_drafts(frame_file_);
}

std::vector<fs::path> Outputs::candidates() const {
  std::vector<fs::path> paths;
  for (const fs::path& file : files_) {
    if (output_format(file) == OutputFormat::exr) paths.push_back(file);
    paths.push_back(checkpoint_beside(file));
  }
  std::erase_if(paths, [](const fs::path& path) { return !fs::exists(path); });
  return paths;
}

void Outputs::protect_unfinished(const std::vector<fs::path>& read) const {
  for (const fs::path& path : candidates()) {
    const Saved saved = peek(path);
    const auto is_this = [&](const fs::path& other) { return same_file(path, other); };
    if (!saved.unfinished || std::ranges::any_of(read, is_this)) continue;
    // Two outputs of one render hold the same samples.
    const auto is_twin = [&](const fs::path& other) {
      return std::ranges::count(files_, other) > 0 && peek(other).spp >= saved.spp;
    };
    if (std::ranges::any_of(read, is_twin)) continue;
    throw Error(
        "{} holds an unfinished render of {} spp: continue that with --resume, or discard it with "
        "--restart",
        path.string(), saved.spp);
  }
}

std::optional<fs::path> Outputs::saved_frame() const {
  const std::vector<fs::path> paths = candidates();
  if (paths.empty()) return {};
  return *std::ranges::max_element(paths, {}, [](const fs::path& path) {
    const Saved saved = peek(path);
    return std::tuple(saved.raw, saved.unfinished, saved.spp);
  });
}

void Outputs::write(const Frame& frame, bool resumable) const {
  if (files_.empty()) return;
  const bool is_output = std::ranges::count(files_, frame_file_) > 0;
  if (is_output || resumable) write_frame(frame_file_, frame);
  for (const fs::path& file : files_) {
    if (file == frame_file_) continue;
    layers_ == Layers::all ? write_output(file, frame) : write_color(file, frame);
  }
  for (const fs::path& file : files_) {
    const fs::path checkpoint = checkpoint_beside(file);
    if (!(resumable && checkpoint == frame_file_) && peek(checkpoint).raw) fs::remove(checkpoint);
  }
}

}  // namespace delray
