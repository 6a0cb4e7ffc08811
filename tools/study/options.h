#pragma once

// What a study can be asked, and the one table that reads it from text.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/options.h"

namespace delray {

// Another renderer's result. Those of one method and one spp count as its seeds.
struct ExternalImage {
  std::string method;
  int64_t spp = 0;
  double seconds = 0;
  std::filesystem::path file;
};

// What is left empty is taken from the folder's definition, or else has its usual value.
struct StudyOptions {
  SceneInput scene;
  std::vector<std::string> overrides;
  Window crop;
  std::filesystem::path folder;
  bool restart = false;  // render again what the folder holds already

  std::vector<std::string> methods;  // each may be a list with commas; empty for the usual ones
  std::vector<ExternalImage> externals;
  std::vector<int64_t> spp;     // empty for 4, 16 and 64 ...
  std::vector<double> budgets;  // ... or for these seconds of tracing and reconstruction
  std::optional<int> seeds;
  std::optional<uint64_t> first_seed;

  std::filesystem::path reference;  // made if absent; empty for reference.exr in the folder
  Goal reference_goal;              // empty for 16 times the largest spp or budget

  std::optional<double> epsilon, trim, pixels_per_degree;
  std::vector<std::string> plots;  // metrics to draw beside relmse
};

struct StudyOption {
  std::string name;  // without its dashes
  std::string form;  // of the value; empty for a flag
  std::string help;
  // Throws UsageError.
  std::function<void(StudyOptions&, const std::string& value)> apply;
  bool repeats = false;
};

std::vector<StudyOption> study_options();

}  // namespace delray
