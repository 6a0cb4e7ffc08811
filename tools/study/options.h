#pragma once

// What a study can be asked, and the one table that reads it from text.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "metrics/compare.h"
#include "pipeline/options.h"

namespace delray {

// Another renderer's result. Those of one method and one spp count as its seeds.
struct ExternalImage {
  std::string method;
  int64_t spp = 0;
  double seconds = 0;
  std::filesystem::path file;
};

struct StudyOptions {
  std::filesystem::path scene;
  std::vector<std::string> overrides;
  Window crop;
  std::filesystem::path folder;
  bool restart = false;  // render again what the folder holds already

  std::vector<std::string> methods;  // each may be a list with commas; empty for the usual ones
  std::vector<ExternalImage> externals;
  std::vector<int64_t> spp;     // empty for 4, 16 and 64 ...
  std::vector<double> budgets;  // ... or for these seconds of tracing and reconstruction
  int seeds = 4;
  uint64_t first_seed = 0;

  std::filesystem::path reference;  // made if absent; empty for reference.exr in the folder
  Goal reference_goal;              // empty for 16 times the largest spp or budget

  CompareOptions scoring;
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
