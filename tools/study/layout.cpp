#include "study/layout.h"

#include <algorithm>
#include <set>

#include "core/files.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr int kUsualSeeds = 4, kMaxSeeds = 100'000;

fs::path definition_file(const fs::path& folder) {
  return snapshot_folder(folder) / "definition.json";
}

std::set<StudyLevel> levels_of(const StudyOptions& options) {
  if (!options.spp.empty() && !options.budgets.empty()) {
    throw UsageError("give --spp or --time, not both");
  }
  std::set<StudyLevel> levels;
  for (const int64_t spp : options.spp) levels.insert({spp, 0});
  for (const double budget : options.budgets) levels.insert({0, budget});
  return levels;
}

// An ordinary render that serves as the reference would hide the noise of its own seed.
std::optional<uint64_t> seed_to_avoid(const fs::path& reference) {
  const FrameHeader header = holding_of(reference).header;
  if (header.samples.empty() || header.sequence == Sequence::reference) return {};
  return header.seed;
}

std::set<uint64_t> seeds_of(const StudyOptions& options, std::optional<uint64_t> avoided) {
  const int count = options.seeds.value_or(kUsualSeeds);
  if (count < 1 || count > kMaxSeeds) throw UsageError("--seeds must be from 1 to {}", kMaxSeeds);
  if (options.first_seed > kMaxSeed - kMaxSeeds) {
    throw UsageError("a study's --seed goes up to {}", kMaxSeed - kMaxSeeds);
  }
  std::set<uint64_t> seeds;
  for (uint64_t seed = options.first_seed.value_or(0); std::ssize(seeds) < count; ++seed) {
    if (seed != avoided) seeds.insert(seed);
  }
  return seeds;
}

CompareOptions scoring_of(const StudyOptions& options) {
  CompareOptions scoring;
  scoring.metrics = options.plots;
  scoring.epsilon = options.epsilon.value_or(scoring.epsilon);
  scoring.trim = options.trim.value_or(scoring.trim);
  scoring.pixels_per_degree = options.pixels_per_degree.value_or(scoring.pixels_per_degree);
  check_options(scoring);
  return scoring;
}

// A figure that the folder has is kept up to date, whether or not it is asked for again.
void add_drawn_metrics(StudyOptions& options) {
  for (const std::string& metric : metric_names()) {
    if (metric != "relmse" && !std::ranges::contains(options.plots, metric) &&
        fs::exists(options.folder / "figures" / (metric + "-spp.gp"))) {
      options.plots.push_back(metric);
    }
  }
}

std::vector<std::string> names_of(const std::vector<StudyMethod>& methods) {
  std::vector<std::string> names;
  names.reserve(methods.size());
  for (const StudyMethod& method : methods) names.push_back(method.name);
  return names;
}

// Those that are asked for or that have images, in the order in which they came to the study.
std::vector<StudyMethod> all_methods(const std::vector<std::string>& remembered,
                                     const std::vector<std::string>& asked,
                                     const std::vector<Snapshot>& snapshots) {
  std::set<std::string> wanted(asked.begin(), asked.end());
  for (const Snapshot& snapshot : snapshots) wanted.insert(snapshot.method);
  std::vector<std::string> names;
  // A command that names them all again chooses the order.
  if (wanted.size() > asked.size()) names = remembered;
  std::erase_if(names, [&](const std::string& name) { return !wanted.contains(name); });
  names.insert(names.end(), asked.begin(), asked.end());
  names.insert(names.end(), wanted.begin(), wanted.end());
  return parse_study_methods(names);
}

void check_externals(const StudyOptions& options, const std::vector<StudyMethod>& methods) {
  for (const ExternalImage& image : options.externals) {
    if (image.method.empty() || std::ranges::contains(methods, image.method, &StudyMethod::name)) {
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
    if (fs::exists(folder / name) && !fs::is_directory(snapshot_folder(folder))) {
      throw Error("{} is not a study's, and would be replaced: choose another folder",
                  (folder / name).string());
    }
  }
}

}  // namespace

Layout::Layout(const StudyOptions& given, const Notify& notify) : guard(given.restart, notify) {
  claim_folder(given.folder);
  remembered_ = read_definition(definition_file(given.folder));
  options = with_remembered(given, remembered_.options, notify);
  add_drawn_metrics(options);
  scoring = scoring_of(options);
  // What needs no scene is checked first.
  choose_images(given, {});

  scene = options.scene.open(options.overrides, notify);
  blank = blank_frame(scene->shot(), {{true, 0, options.crop, {}}});
  if (intersection(blank.window, {0, 0, blank.full_width, blank.full_height}) != blank.window) {
    throw UsageError("the crop does not lie inside the {}x{} picture", blank.full_width,
                     blank.full_height);
  }
  std::vector<Snapshot> snapshots = find_snapshots(options.folder);
  sort_snapshots(snapshots);
  choose_images(given, snapshots);

  for (const StudyMethod& method : asked.methods)
    require_objects(scene->scene(), method.finishing.objects());
  for (const fs::path& file : scene->files()) guard.add_input(file);
  for (const ExternalImage& image : options.externals) guard.add_input(image.file);
  guard.add_input(options.reference);
  for (const StudyMethod& method : whole.methods) {
    ingredients_[method.name] = ingredients_of(method);
    for (const fs::path& mask : method.finishing.masks()) guard.add_input(mask);
  }
}

// Leaves those that belong to this study. Throws if there are others, unless they are to go.
void Layout::sort_snapshots(std::vector<Snapshot>& kept) {
  const auto is_timed = [](const Snapshot& snapshot) { return snapshot.level.spp == 0; };
  const bool is_open = options.spp.empty() && options.budgets.empty();
  const bool timed = is_open ? std::ranges::all_of(kept, is_timed) : !options.budgets.empty();
  const bool changes_kind = !std::ranges::contains(kept, timed, is_timed);
  for (const Snapshot& snapshot : kept) {
    if (same_view(snapshot.holding.header, blank) && !changes_kind) continue;
    replaced_.push_back(snapshot);
    if (options.restart) continue;
    require_same_view(snapshot.file, snapshot.holding.header);
    throw Error(
        "{} holds a study at equal {}: choose another folder, or give --restart to replace it",
        options.folder.string(), timed ? "spp" : "time");
  }
  std::erase_if(kept, [&](const Snapshot& snapshot) {
    return !same_view(snapshot.holding.header, blank) || is_timed(snapshot) != timed;
  });
}

void Layout::choose_images(const StudyOptions& given, const std::vector<Snapshot>& snapshots) {
  // The usual methods, levels and seeds are for a study that has none yet.
  const bool is_new = snapshots.empty();
  const auto methods = options.methods.empty() && !is_new ? std::vector<StudyMethod>()
                                                          : parse_study_methods(options.methods);
  std::set<StudyLevel> levels = levels_of(options);
  if (levels.empty() && is_new) levels = {{4, 0}, {16, 0}, {64, 0}};
  const std::optional<uint64_t> avoided = seed_to_avoid(reference_file());
  std::set<uint64_t> seeds;
  if (options.seeds || options.first_seed || is_new) seeds = seeds_of(options, avoided);
  asked = {methods, {levels.begin(), levels.end()}, {seeds.begin(), seeds.end()}};

  for (const Snapshot& snapshot : snapshots) {
    levels.insert(snapshot.level);
    if (snapshot.holding.header.seed != avoided) seeds.insert(snapshot.holding.header.seed);
  }
  if (seeds.empty()) seeds = seeds_of(options, avoided);
  whole = {all_methods(remembered_.options.methods, names_of(methods), snapshots),
           {levels.begin(), levels.end()},
           {seeds.begin(), seeds.end()}};
  if (given.methods.empty()) asked.methods = whole.methods;
  if (given.spp.empty() && given.budgets.empty()) asked.levels = whole.levels;
  if (!given.seeds && !given.first_seed) asked.seeds = whole.seeds;
  check_externals(options, whole.methods);
}

fs::path Layout::image_file(const StudyMethod& method, const StudyLevel& level,
                            uint64_t seed) const {
  return delray::image_file(options.folder, method.name, level, seed);
}

ImageState Layout::state_of(const StudyMethod& method, const StudyLevel& level,
                            uint64_t seed) const {
  const Holding holding = holding_of(image_file(method, level, seed));
  if (!same_view(holding.header, blank)) return ImageState::absent;
  if (has_other_ingredients(holding.header, ingredients_.at(method.name))) {
    return ImageState::of_other_ingredients;
  }
  return is_of_this_build(holding) ? ImageState::current : ImageState::of_another_build;
}

fs::path Layout::reference_file() const {
  return options.reference.empty() ? options.folder / "reference.exr" : options.reference;
}

bool Layout::makes_reference() const {
  const fs::path file = reference_file();
  return options.reference.empty() || !fs::exists(file) ||
         (remembered_.began_reference && same_file(file, remembered_.options.reference) &&
          holding_of(file).header.unfinished);
}

void Layout::require_same_view(const fs::path& file, const FrameHeader& header) const {
  if (same_view(header, blank)) return;
  throw Error(
      "{} is of another scene, resolution or crop: repeat the study's --resolution, --crop and "
      "--set, choose another folder, or give --restart to replace that study",
      file.string());
}

bool Layout::outdates(const FrameHeader& header) {
  if (!predates_rules(header) || header.scene_hash != blank.scene_hash) return false;
  if (!blank.rules) record_rules(blank, scene->view());
  return is_outdated(header, blank);
}

void Layout::remember(bool renders) const {
  std::error_code error;
  fs::create_directories(snapshot_folder(options.folder), error);
  if (error) throw Error("cannot make the folder {}: {}", options.folder.string(), error.message());
  // A name that can't be used must not be remembered.
  if (const fs::path file = fs::absolute(reference_file()); !fs::is_directory(file.parent_path())) {
    throw Error("cannot make the reference {}: there is no such folder", reference_file().string());
  }

  Definition definition = {options, makes_reference()};
  StudyOptions& saved = definition.options;
  const StudyOptions& before = remembered_.options;
  saved.methods = renders ? names_of(whole.methods) : before.methods;
  if (!renders) {
    std::tie(saved.spp, saved.budgets, saved.seeds, saved.first_seed) =
        std::tie(before.spp, before.budgets, before.seeds, before.first_seed);
  } else if (saved.spp.empty() && saved.budgets.empty() && whole.levels.front().spp > 0) {
    for (const StudyLevel& level : whole.levels) saved.spp.push_back(level.spp);
  }
  if (renders && !saved.seeds && !saved.first_seed) {
    saved.seeds = int(whole.seeds.size());
    saved.first_seed = whole.seeds.front();
  }
  write_definition(definition_file(options.folder), definition, guard);
}

void Layout::discard_images(const std::vector<uint64_t>& seeds) const {
  for (const Snapshot& snapshot : replaced_) {
    // Another share may have put a new image there since.
    if (holding_of(snapshot.file).header.seconds == snapshot.holding.header.seconds)
      guard.remove(snapshot.file);
  }
  for (const uint64_t seed : seeds) {
    for (const StudyMethod& method : asked.methods) {
      for (const StudyLevel& level : asked.levels) guard.remove(image_file(method, level, seed));
    }
  }
}

}  // namespace delray
