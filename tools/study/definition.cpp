#include "study/definition.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/common/paths.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// Each option's values, as on the command line.
using Words = std::map<std::string, std::vector<std::string>>;

Words words_of(const StudyOptions& options) {
  Words words;
  const auto add = [&](const char* name, const auto& value) {
    words[name].push_back(fmt::to_string(value));
  };
  const auto add_each = [&](const char* name, const auto& values) {
    for (const auto& value : values) add(name, value);
  };
  const auto add_if_given = [&](const char* name, const auto& value) {
    if (value) add(name, *value);
  };
  add_each("set", options.overrides);
  if (const Window& crop = options.crop; crop != Window{}) {
    add("crop", fmt::format("{},{},{},{}", crop.x, crop.y, crop.width, crop.height));
  }
  add_each("methods", options.methods);
  add_each("spp", options.spp);
  add_each("time", options.budgets);
  add_if_given("seeds", options.seeds);
  add_if_given("seed", options.first_seed);
  for (const ExternalImage& image : options.externals) {
    add("external",
        fmt::format("{},{},{},{}", image.method, image.spp, image.seconds, image.file.string()));
  }
  if (!options.reference.empty()) add("reference", options.reference.string());
  if (options.reference_goal.samples) add("reference-spp", options.reference_goal.samples->end);
  add_if_given("target-error", options.reference_goal.target_error);
  add_each("plot", options.plots);
  add_if_given("epsilon", options.epsilon);
  add_if_given("trim", options.trim);
  add_if_given("ppd", options.pixels_per_degree);
  return words;
}

StudyOptions options_of(const Words& words) {
  const std::vector<StudyOption> table = study_options();
  StudyOptions options;
  for (const auto& [name, values] : words) {
    const auto option = std::ranges::find(table, name, &StudyOption::name);
    if (option == table.end()) throw UsageError("there is no option --{}", name);
    for (const std::string& value : values) option->apply(options, value);
  }
  return options;
}

void rename_files(StudyOptions& options, const std::function<fs::path(const fs::path&)>& rename) {
  if (!options.reference.empty()) options.reference = rename(options.reference);
  for (ExternalImage& image : options.externals) image.file = rename(image.file);
}

}  // namespace

Definition read_definition(const fs::path& file) {
  if (!fs::exists(file)) return {};
  try {
    const auto json = nlohmann::json::parse(read_file(file));
    Definition definition = {options_of(json.at("options").get<Words>()),
                             json.value("began_reference", false)};
    rename_files(definition.options,
                 [&](const fs::path& path) { return name_from(".", file.parent_path() / path); });
    return definition;
  } catch (const std::exception& error) {
    throw Error("{} is damaged ({}): remove it, and give the study's options again", file.string(),
                error.what());
  }
}

void write_definition(const fs::path& file, const Definition& definition, const Guard& guard) {
  StudyOptions options = definition.options;
  rename_files(options, [&](const fs::path& path) { return name_from(file.parent_path(), path); });
  const nlohmann::json json = {{"options", words_of(options)},
                               {"began_reference", definition.began_reference}};
  guard.write_text(file, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

StudyOptions with_remembered(const StudyOptions& given, const StudyOptions& remembered,
                             const Notify& notify) {
  const Words own = words_of(given);
  Words taken = words_of(remembered);
  const auto take_none_if_any_given = [&](std::initializer_list<const char*> names) {
    if (std::ranges::none_of(names, [&](const char* name) { return own.contains(name); })) return;
    for (const char* name : names) taken.erase(name);
  };
  take_none_if_any_given({"set", "crop"});
  take_none_if_any_given({"spp", "time"});
  take_none_if_any_given({"reference-spp", "target-error"});
  if (!given.reference.empty() && !same_file(given.reference, remembered.reference)) {
    for (const char* name : {"reference-spp", "target-error"}) taken.erase(name);
  }
  for (const auto& entry : own) taken.erase(entry.first);

  std::vector<std::string> told;
  for (const auto& [name, values] : taken) {
    // The report shows these.
    if (name == "methods" || name == "spp" || name == "time" || name == "external" ||
        name.starts_with("seed")) {
      continue;
    }
    for (const std::string& value : values) told.push_back(fmt::format("--{} {}", name, value));
  }
  if (!told.empty()) notify(fmt::format("the study remembers {}", fmt::join(told, " ")));

  taken.insert(own.begin(), own.end());
  taken.erase("external");
  StudyOptions options = options_of(taken);
  options.scene = given.scene;
  options.folder = given.folder;
  options.restart = given.restart;
  options.reference_goal.seconds = given.reference_goal.seconds;
  options.externals = given.externals;
  for (const ExternalImage& image : remembered.externals) {
    const auto has_its_file = [&](const ExternalImage& other) {
      return same_file(other.file, image.file);
    };
    const auto has_its_place = [&](const ExternalImage& other) {
      return other.method == image.method && other.spp == image.spp;
    };
    if (std::ranges::any_of(given.externals, has_its_file)) continue;
    if (std::ranges::none_of(given.externals, has_its_place)) {
      options.externals.push_back(image);
      continue;
    }
    notify(fmt::format("{} at {} spp is given anew, so {} ({} s) is no longer part of the study",
                       image.method, image.spp, image.file.string(), image.seconds));
  }
  return options;
}

}  // namespace delray
