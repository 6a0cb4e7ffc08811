#include "study/scoring.h"

#include <algorithm>
#include <cmath>

#include "frame/frame_file.h"
#include "study/bias.h"
#include "study/truth.h"

namespace delray {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

StudyRow row_of(const std::string& method, const StudyLevel& level, const FrameHeader& header) {
  return {method,
          header.spp(),
          header.seed,
          level.budget,
          header.render_seconds() + header.finishing_seconds(),
          header.render_seconds(),
          header.study.threads.value_or(0),
          {}};
}

// `counts` gets the number of images in each state.
std::vector<Cell> cells_in_state(const Layout& layout, const ImageSet& images, ImageState wanted,
                                 std::map<ImageState, size_t>& counts) {
  counts.clear();
  const ImageSet& asked = layout.asked;
  std::vector<Cell> cells;
  for (const StudyMethod& method : images.methods) {
    for (const StudyLevel& level : images.levels) {
      Cell cell = {method.name, level.label(), {}, {}};
      for (const uint64_t seed : images.seeds) {
        const ImageState state = layout.state_of(method, level, seed);
        ++counts[state];
        if (state != wanted) continue;
        cell.files.push_back(layout.image_file(method, level, seed));
        cell.rows.push_back(row_of(method.name, level, read_frame_header(cell.files.back())));
        cell.rows.back().asked =
            std::ranges::contains(asked.methods, method.name, &StudyMethod::name) &&
            std::ranges::binary_search(asked.levels, level) &&
            std::ranges::binary_search(asked.seeds, seed);
      }
      if (!cell.files.empty()) cells.push_back(std::move(cell));
    }
  }
  return cells;
}

void add_external_cells(std::vector<ExternalImage> images, std::vector<Cell>& cells) {
  std::ranges::stable_sort(images, {},
                           [](const auto& own) { return std::tie(own.method, own.spp); });
  for (const ExternalImage& image : images) {
    const std::string label = StudyLevel{image.spp, 0}.label();
    if (cells.empty() || cells.back().method != image.method || cells.back().label != label) {
      cells.push_back({image.method, label, {}, {}});
    }
    Cell& cell = cells.back();
    cell.rows.push_back(
        {image.method, image.spp, cell.files.size(), 0, image.seconds, image.seconds, 0, {}});
    cell.files.push_back(image.file);
  }
}

template <class Row, class Value>
Spread spread_of(const std::vector<Row>& rows, const Value& value) {
  const auto count = double(rows.size());
  Spread spread = {0, value(rows[0]), value(rows[0]), 0};
  for (const Row& row : rows) {
    spread.mean += value(row) / count;
    spread.least = std::min(spread.least, value(row));
    spread.most = std::max(spread.most, value(row));
  }
  double squares = 0;
  for (const Row& row : rows) squares += std::pow(value(row) - spread.mean, 2);
  spread.standard_error = count > 1 ? std::sqrt(squares / (count * (count - 1))) : kUnknown;
  return spread;
}

StudyPoint point_of(const std::vector<StudyRow>& rows) {
  StudyPoint point;
  point.seeds = int(rows.size());
  point.budget = rows[0].budget;
  for (const StudyRow& row : rows) point.spp += double(row.spp);
  point.spp /= point.seeds;
  point.seconds = spread_of(rows, [](const StudyRow& row) { return row.seconds; }).mean;
  for (const auto& score : rows[0].scores) {
    point.scores[score.first] =
        spread_of(rows, [&](const StudyRow& row) { return row.scores.at(score.first); });
  }
  return point;
}

double fitted_slope(const StudyCurve& curve, double StudyPoint::* axis, const std::string& error) {
  double n = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
  for (const StudyPoint& point : curve.points) {
    const double x = std::log(point.*axis), y = std::log(point.scores.at(error).mean);
    if (!std::isfinite(x + y)) continue;
    n += 1;
    sum_x += x;
    sum_y += y;
    sum_xx += x * x;
    sum_xy += x * y;
  }
  const double width = n * sum_xx - sum_x * sum_x;
  return width > 1e-9 ? (n * sum_xy - sum_x * sum_y) / width : kUnknown;
}

void describe_scores(const Comparison& comparison, StudyResult& result) {
  result.error = "relmse";
  for (const Score& score : comparison.scores) {
    result.formulas.emplace_back(score.name, score.formula);
    if (score.name == "relmse_corrected") result.error = score.name;
  }
}

void add_notes(const FrameHeader& reference, const CompareOptions& options, StudyResult& result) {
  for (const StudyCurve& curve : result.curves) {
    for (const StudyPoint& point : curve.points) {
      if (point.budget == 0 || point.seconds < 1.2 * point.budget) continue;
      result.notes.push_back(fmt::format("{} took {:.3g} s of a budget of {} s.", curve.method,
                                         point.seconds, point.budget));
    }
    if (!result.noise_floor) continue;
    const double last = curve.points.back().scores.at(result.error).mean;
    if (const auto error = error_beyond_floor(reference, options, *result.noise_floor, last)) {
      result.notes.push_back(
          fmt::format("The reference has fireflies, so the errors of {} are uncertain by about "
                      "{:.3g}: raise --reference-spp.",
                      curve.method, *error));
    } else if (last < *result.noise_floor) {
      result.notes.push_back(fmt::format(
          "{} ends below the reference's noise, where errors are uncertain: raise --reference-spp.",
          curve.method));
    }
  }
  const auto differs = [&](const StudyRow& row) {
    return row.threads > 0 && row.threads != result.rows[0].threads;
  };
  if (std::ranges::any_of(result.rows, differs)) {
    result.notes.emplace_back("The times were taken with different numbers of threads.");
  }
}

}  // namespace

std::vector<Cell> finished_cells(const Layout& layout, const ImageSet& images,
                                 std::vector<std::string>& notes) {
  std::map<ImageState, size_t> counts;
  std::vector<Cell> cells = cells_in_state(layout, images, ImageState::current, counts);
  // The images of two builds are never shown together, but a study may be wholly of an earlier one.
  const size_t older = counts[ImageState::of_another_build],
               changed = counts[ImageState::of_other_ingredients];
  if (cells.empty() && older > 0) {
    cells = cells_in_state(layout, images, ImageState::of_another_build, counts);
    notes.emplace_back(
        "The images are of another build of delray. The study renders them again when it is run.");
  } else if (older > 0) {
    notes.push_back(
        fmt::format("Left out, as being of another build of delray: {} of the images.", older));
  }
  if (changed > 0) {
    notes.push_back(fmt::format(
        "Left out, since a mask or the denoiser has changed: {} of the images.", changed));
  }
  if (const size_t absent = counts[ImageState::absent]; absent > 0) {
    notes.push_back(fmt::format(
        "Only {} of {} images are rendered so far, so means and slopes may be of different seeds. "
        "Without --methods, --spp, --time and --seeds, the study renders the rest.",
        images.size() - absent, images.size()));
  }
  std::vector<ExternalImage> externals = layout.options.externals;
  std::erase_if(externals, [&](const ExternalImage& image) {
    if (std::filesystem::exists(image.file)) return false;
    notes.push_back(fmt::format("{} is gone, so it is left out.", image.file.string()));
    return true;
  });
  add_external_cells(std::move(externals), cells);
  return cells;
}

void score_cells(const Layout& layout, const std::vector<Cell>& cells, const Picture& truth,
                 const RenderHooks& hooks, StudyResult& result) {
  CompareOptions options = layout.scoring;
  options.metrics = {"mse", "relmse", "mape", "smape", "psnr", "ssim", "flip"};
  std::ranges::copy(layout.options.plots, std::back_inserter(options.metrics));
  for (const Cell& cell : cells) {
    std::vector<StudyRow> rows = cell.rows;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (hooks.should_stop()) throw Stopped("stopped: the same command goes on from here");
      const Picture picture = read_matching(layout, cell.files[i]);
      if (are_of_different_scenes(picture.header, layout.blank)) {
        result.notes.push_back(fmt::format(
            "{} is of another scene, resolution or --set, and that difference counts as error.",
            picture.name));
      } else if (is_outdated(picture.header, truth.header)) {
        result.notes.push_back(describe_outdated(picture.name) +
                               ", and that difference counts as error.");
      } else if (is_outdated(truth.header, picture.header)) {
        refuse_outdated_truth(layout);
      }
      const Comparison comparison =
          compare(picture.image, truth.image, options, truth.standard_error);
      if (result.formulas.empty()) describe_scores(comparison, result);
      for (const Score& score : comparison.scores) rows[i].scores[score.name] = score.value;
      if (comparison.nonfinite_pixels > 0) {
        result.notes.push_back(fmt::format("{} NaN or infinite pixels are left out for {}.",
                                           comparison.nonfinite_pixels, cell.files[i].string()));
      }
    }
    if (result.curves.empty() || result.curves.back().method != cell.method) {
      result.curves.push_back({cell.method, {}});
    }
    split_error(layout, cell.files, truth,
                result.curves.back().points.emplace_back(point_of(rows)));
    std::ranges::move(rows, std::back_inserter(result.rows));
  }
  for (StudyCurve& curve : result.curves) {
    curve.spp_slope = fitted_slope(curve, &StudyPoint::spp, result.error);
    curve.seconds_slope = fitted_slope(curve, &StudyPoint::seconds, result.error);
  }
  if (!truth.standard_error.empty()) {
    result.noise_floor = spread_of(result.rows, [](const StudyRow& row) {
                           return row.scores.at("relmse_floor");
                         }).mean;
  }
  add_notes(truth.header, options, result);
}

}  // namespace delray
