#include "study/scoring.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "image/frame_file.h"
#include "image/text.h"
#include "pipeline/layers.h"
#include "study/truth.h"

namespace delray {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

StudyRow row_of(const std::string& method, const StudyLevel& level, Frame header) {
  std::map<std::string, double>& seconds = header.seconds;
  return {method,
          header.spp(),
          header.seed,
          level.budget,
          seconds["render"] + seconds["reconstruct"] + seconds["post"],
          seconds["render"],
          parse_number<int>(setting(header, "threads")).value_or(0),
          {}};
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

double fitted_slope(const StudyCurve& curve, double StudyPoint::*axis, const std::string& error) {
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

void add_scaled(Image& sum, const Image& image, double factor) {
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < image.height(); ++y) {
      const float* own = image.row(image.channels() >= 3 ? c : 0, y);
      for (int x = 0; x < image.width(); ++x) sum.at(c, x, y) += float(factor) * own[x];
    }
  }
}

// The mean error of n independent images is bias^2 + variance, and the error of their mean is
// bias^2 + variance / n.
double squared_bias(double mean_error, double error_of_mean, double n) {
  return (n * error_of_mean - mean_error) / (n - 1);
}

void split_error(const Layout& layout, const Cell& cell, const Picture& truth, StudyPoint& point) {
  point.squared_bias = point.bias_standard_error = point.variance = kUnknown;
  const auto n = double(cell.files.size());
  if (n < 2) return;
  CompareOptions options;
  options.metrics = {"relmse"};
  options.epsilon = layout.options.scoring.epsilon;
  const auto error_of = [&](const Image& image) {
    const char* name = truth.standard_error.empty() ? "relmse" : "relmse_corrected";
    return compare(image, truth.image, options, truth.standard_error)[name].value;
  };
  Image mean(truth.image.width(), truth.image.height(), 3);
  std::vector<double> errors;
  for (const auto& file : cell.files) {
    const Image image = read_matching(layout, file).image;
    errors.push_back(error_of(image));
    add_scaled(mean, image, 1 / n);
  }
  const double total = std::accumulate(errors.begin(), errors.end(), 0.0);
  point.squared_bias = squared_bias(total / n, error_of(mean), n);
  point.variance = total / n - point.squared_bias;
  if (n < 3) return;

  // The jackknife: the same estimate with each seed left out in turn.
  std::vector<double> estimates;
  for (size_t i = 0; i < errors.size(); ++i) {
    Image rest(mean.width(), mean.height(), 3);
    add_scaled(rest, mean, n / (n - 1));
    add_scaled(rest, read_matching(layout, cell.files[i]).image, -1 / (n - 1));
    estimates.push_back(squared_bias((total - errors[i]) / (n - 1), error_of(rest), n - 1));
  }
  point.bias_standard_error = (n - 1) * spread_of(estimates, std::identity()).standard_error;
}

void describe_scores(const Comparison& comparison, StudyResult& result) {
  result.error = "relmse";
  for (const Score& score : comparison.scores) {
    result.formulas.emplace_back(score.name, score.formula);
    if (score.name == "relmse_corrected") result.error = score.name;
  }
}

void add_notes(StudyResult& result) {
  for (const StudyCurve& curve : result.curves) {
    for (const StudyPoint& point : curve.points) {
      if (point.budget == 0 || point.seconds < 1.2 * point.budget) continue;
      result.notes.push_back(fmt::format("{} took {:.3g} s of a budget of {} s.", curve.method,
                                         point.seconds, point.budget));
    }
    const StudyPoint& last = curve.points.back();
    if (result.noise_floor && last.scores.at(result.error).mean < *result.noise_floor) {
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

std::vector<Cell> finished_cells(const Layout& layout) {
  std::vector<Cell> cells;
  for (const StudyMethod& method : layout.methods) {
    for (const StudyLevel& level : layout.levels) {
      Cell cell = {method.name, level.label(), {}, {}};
      for (const uint64_t seed : layout.seeds) {
        const std::filesystem::path file = layout.image_file(method, level, seed);
        if (!layout.holds(file)) continue;
        cell.files.push_back(file);
        cell.rows.push_back(row_of(method.name, level, read_frame_header(file)));
      }
      if (!cell.files.empty()) cells.push_back(std::move(cell));
    }
  }
  add_external_cells(layout.options.externals, cells);
  return cells;
}

void score_cells(const Layout& layout, const std::vector<Cell>& cells, const Picture& truth,
                 const RenderHooks& hooks, StudyResult& result) {
  CompareOptions options = layout.options.scoring;
  options.metrics = {"mse", "relmse", "mape", "smape", "psnr", "ssim", "flip"};
  std::ranges::copy(layout.options.plots, std::back_inserter(options.metrics));
  for (const Cell& cell : cells) {
    std::vector<StudyRow> rows = cell.rows;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (hooks.should_stop()) throw Stopped("stopped: the same command goes on from here");
      const Image image = read_matching(layout, cell.files[i]).image;
      const Comparison comparison = compare(image, truth.image, options, truth.standard_error);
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
    split_error(layout, cell, truth, result.curves.back().points.emplace_back(point_of(rows)));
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
  add_notes(result);
}

}  // namespace delray
