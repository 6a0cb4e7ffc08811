#include "study/layout.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "core/files.h"
#include "image/frame_file.h"
#include "scene/load.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxSeeds = 100'000;
constexpr const char* kImageFolder = "snapshots";

std::vector<StudyLevel> levels_of(const StudyOptions& options) {
  if (!options.spp.empty() && !options.budgets.empty()) {
    throw UsageError("give --spp or --time, not both");
  }
  std::set<int64_t> counts(options.spp.begin(), options.spp.end());
  if (counts.empty() && options.budgets.empty()) counts = {4, 16, 64};
  std::vector<StudyLevel> levels;
  for (const int64_t spp : counts) {
    if (spp < 1 || spp > kMaxSamples) throw UsageError("spp must be from 1 to {}", kMaxSamples);
    levels.push_back({spp, 0});
  }
  for (const double budget : std::set(options.budgets.begin(), options.budgets.end())) {
    if (!(budget > 0 && budget < 1e9)) throw UsageError("a time must be above 0, not {}", budget);
    levels.push_back({0, budget});
  }
  return levels;
}

// An ordinary render that serves as the reference would hide the noise of its own seed.
std::vector<uint64_t> seeds_of(const StudyOptions& options, const fs::path& reference) {
  if (options.seeds < 1 || options.seeds > kMaxSeeds) {
    throw UsageError("--seeds must be from 1 to {}", kMaxSeeds);
  }
  if (options.first_seed > kMaxSeed - kMaxSeeds) {
    throw UsageError("a study's --seed goes up to {}", kMaxSeed - kMaxSeeds);
  }
  std::optional<uint64_t> taken;
  if (is_frame_file(reference)) {
    const Frame header = read_frame_header(reference);
    if (sequence_of(header) != Sequence::reference) taken = header.seed;
  }
  std::vector<uint64_t> seeds;
  for (uint64_t seed = options.first_seed; std::ssize(seeds) < options.seeds; ++seed) {
    if (seed != taken) seeds.push_back(seed);
  }
  return seeds;
}

void check_externals(const StudyOptions& options, const std::vector<StudyMethod>& methods) {
  for (const ExternalImage& image : options.externals) {
    if (image.method.empty() || std::ranges::count(methods, image.method, &StudyMethod::name) > 0) {
      throw UsageError("{} needs a method name of its own, not \"{}\"", image.file.string(),
                       image.method);
    }
    if (!(image.spp > 0 && image.seconds > 0)) {
      throw UsageError("{} needs an spp and a time above 0", image.file.string());
    }
  }
}

void claim_folder(const fs::path& folder) {
  if (folder.empty()) throw UsageError("a study needs a folder: give -o DIR");
  for (const char* name : {"index.html", "results.csv", "summary.csv"}) {
    if (fs::exists(folder / name) && !fs::is_directory(folder / kImageFolder)) {
      throw Error("{} is not a study's, and would be replaced: choose another folder",
                  (folder / name).string());
    }
  }
}

}  // namespace

std::string StudyLevel::label() const {
  return spp > 0 ? fmt::format("{} spp", spp) : fmt::format("{} s", budget);
}

Layout::Layout(const StudyOptions& given, const Notify& notify)
    : options(given),
      methods(parse_study_methods(given.methods)),
      levels(levels_of(given)),
      seeds(seeds_of(given, reference_file())) {
  CompareOptions scoring = options.scoring;
  scoring.metrics = options.plots;
  check_options(scoring);
  check_externals(options, methods);
  claim_folder(options.folder);

  scene_ = load_scene(options.scene, options.overrides, notify);
  blank = blank_frame(scene_, {{true, 0, options.crop, {}}});
  if (intersection(blank.window, {0, 0, blank.full_width, blank.full_height}) != blank.window) {
    throw UsageError("the crop does not lie inside the {}x{} picture", blank.full_width,
                     blank.full_height);
  }
  for (const StudyMethod& method : methods) rehearse(method.finishing, blank);

  std::error_code error;
  fs::create_directories(share_folder(0).parent_path(), error);
  if (error) throw Error("cannot make the folder {}: {}", options.folder.string(), error.message());
  require_writable(options.folder / "index.html");
}

fs::path Layout::share_folder(uint64_t seed) const {
  return options.folder / kImageFolder / fmt::format("seed-{}", seed);
}

fs::path Layout::image_file(const StudyMethod& method, const StudyLevel& level,
                            uint64_t seed) const {
  std::string name = method.name.substr(0, 60);
  std::ranges::replace_if(
      name, [](char c) { return std::isalnum(uint8_t(c)) == 0; }, '_');
  if (name != method.name) {
    name += fmt::format("_{:08x}", uint32_t(std::hash<std::string>()(method.name)));
  }
  std::string label = level.label();
  std::erase(label, ' ');
  return share_folder(seed) / fmt::format("{}-{}.exr", name, label);
}

fs::path Layout::reference_file() const {
  return options.reference.empty() ? options.folder / "reference.exr" : options.reference;
}

bool Layout::holds(const fs::path& file) const {
  if (!fs::exists(file)) return false;
  const Frame header = read_frame_header(file);
  if (header.scene_hash == blank.scene_hash && header.window == blank.window &&
      header.full_width == blank.full_width && header.full_height == blank.full_height) {
    return true;
  }
  throw Error(
      "{} is of another scene, resolution or crop: choose another folder, or give --restart to "
      "replace that study",
      file.string());
}

const World& Layout::world() {
  if (!world_) world_ = std::make_unique<World>(std::move(scene_));
  return *world_;
}

}  // namespace delray
