#pragma once

// Convergence studies: how each method's error falls with samples and with time.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/render.h"
#include "study/options.h"

namespace delray {

class Layout;

// One image: a line of results.csv.
struct StudyRow {
  std::string method;
  int64_t spp = 0;
  uint64_t seed = 0;
  double budget = 0;          // in an equal-time study
  double seconds = 0;         // tracing, reconstruction and blurs
  double render_seconds = 0;  // tracing alone; all of an external image's time
  int threads = 0;            // 0 for an external image
  std::map<std::string, double> scores;
  bool asked = true;  // by this command, rather than by an earlier one
};

// Over the seeds.
struct Spread {
  double mean = 0, least = 0, most = 0;
  double standard_error = 0;  // of the mean; NaN with one seed
};

// One method at one spp or budget: a line of summary.csv.
struct StudyPoint {
  int seeds = 0;
  double budget = 0, spp = 0, seconds = 0;  // means
  std::map<std::string, Spread> scores;
  // The two parts of the untrimmed relMSE. NaN with one seed. The first is a noisy estimate, which
  // is often negative if there is no bias.
  double squared_bias = 0, variance = 0;
  double bias_standard_error = 0;  // of squared_bias, at most; NaN with fewer than three seeds

  bool is_biased() const { return squared_bias > 3 * bias_standard_error; }
};

struct StudyCurve {
  std::string method;
  std::vector<StudyPoint> points;
  // Least-squares slopes of log error; NaN with fewer than two points.
  double spp_slope = 0, seconds_slope = 0;
};

struct StudyResult {
  std::string scene;
  std::vector<StudyRow> rows;
  std::vector<StudyCurve> curves;
  std::vector<std::pair<std::string, std::string>> formulas;  // of the scores, in their order
  // The score that is drawn and fitted: relmse_corrected if the reference has a noise floor, and
  // otherwise relmse.
  std::string error;
  std::optional<double> noise_floor;
  std::vector<std::string> notes;  // what limits the results' worth
};

// Makes or reuses the reference, renders what the folder lacks, scores every image, and writes the
// tables, the figures and the page. Throws Stopped as render does; the next call goes on from
// there.
// If given, `render_elsewhere` has the first go at the images that are asked for and missing.
StudyResult study(const StudyOptions& options, const RenderHooks& hooks,
                  const std::function<void(Layout&)>& render_elsewhere = {});

// Renders the images of one seed, counted from 0, and returns the folder inside options.folder that
// holds them all. It needs no reference, and shares may run side by side, or elsewhere if that
// folder is then copied.
std::filesystem::path study_share(const StudyOptions& options, int share, const RenderHooks& hooks);

// As study, but of the images that the folder has so far. It renders nothing, and leaves out the
// methods, levels and seeds that the options exclude.
StudyResult collect_study(const StudyOptions& options, const RenderHooks& hooks);

// For a terminal.
std::string summary_table(const StudyResult& result);

}  // namespace delray
