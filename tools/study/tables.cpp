#include "study/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace delray {
namespace {

// A spreadsheet would run a name that starts like a formula.
std::string csv_text(const std::string& name) {
  std::string text = printable(name);
  const size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@") == first)
    text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_number(double value) {
  return std::isnan(value) ? "" : fmt::format("{:.9g}", value);
}
std::string csv_unless_zero(double value) { return value == 0 ? "" : csv_number(value); }

std::string csv_of(const Table& table) {
  std::string text;
  for (const auto& row : table) text += fmt::format("{}\n", fmt::join(row, ","));
  return text;
}

// Empty where there are too few seeds to tell.
std::string verdict(const StudyPoint& point) {
  return std::isnan(point.bias_standard_error) ? "" : point.is_biased() ? "yes" : "no";
}

Table results_csv(const StudyResult& result) {
  Table table = {
      {"scene", "method", "spp", "seed", "seconds", "render_seconds", "budget", "threads"}};
  for (const auto& formula : result.formulas) table[0].push_back(formula.first);
  for (const StudyRow& row : result.rows) {
    table.push_back({csv_text(result.scene), csv_text(row.method), std::to_string(row.spp),
                     std::to_string(row.seed), csv_number(row.seconds),
                     csv_number(row.render_seconds), csv_unless_zero(row.budget),
                     csv_unless_zero(row.threads)});
    for (const auto& formula : result.formulas) {
      table.back().push_back(csv_number(row.scores.at(formula.first)));
    }
  }
  return table;
}

Table summary_csv(const StudyResult& result) {
  Table table = {{"scene", "method", "spp", "seeds", "seconds", "budget", "squared_bias",
                  "squared_bias_standard_error", "variance", "spp_slope", "seconds_slope",
                  "relmse_standard_error"}};
  for (const auto& formula : result.formulas) table[0].push_back(formula.first);
  table[0].emplace_back("bias_found");
  for (const StudyCurve& curve : result.curves) {
    for (const StudyPoint& point : curve.points) {
      table.push_back({csv_text(result.scene), csv_text(curve.method), csv_number(point.spp),
                       std::to_string(point.seeds), csv_number(point.seconds),
                       csv_unless_zero(point.budget), csv_number(point.squared_bias),
                       csv_number(point.bias_standard_error), csv_number(point.variance),
                       csv_number(curve.spp_slope), csv_number(curve.seconds_slope),
                       csv_number(point.scores.at("relmse").standard_error)});
      for (const auto& formula : result.formulas) {
        table.back().push_back(csv_number(point.scores.at(formula.first).mean));
      }
      table.back().push_back(verdict(point));
    }
  }
  return table;
}

std::string rounded(const char* format, double value) {
  return std::isnan(value) ? "-" : fmt::format(fmt::runtime(format), value);
}

std::string aligned(const Table& table) {
  std::vector<size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](char c) { return uint8_t(c) < ' ' || c == '\x7f'; }, ' ');
  return text;
}

Table point_table(const StudyResult& result) {
  Table table = {{"method", "spp", "seconds", "relMSE", "+/-", "corrected", "bias^2", "+/-",
                  "found", "variance", "PSNR", "SSIM", "FLIP"}};
  for (const StudyCurve& curve : result.curves) {
    for (const StudyPoint& point : curve.points) {
      const auto mean = [&](const std::string& name) { return point.scores.at(name).mean; };
      table.push_back({printable(curve.method), rounded("{:.0f}", point.spp),
                       rounded("{:.3f}", point.seconds), rounded("{:.3e}", mean("relmse")),
                       rounded("{:.1e}", point.scores.at("relmse").standard_error),
                       rounded("{:.3e}", result.noise_floor ? mean(result.error) : NAN),
                       rounded("{:.2e}", point.squared_bias),
                       rounded("{:.1e}", point.bias_standard_error), verdict(point),
                       rounded("{:.2e}", point.variance), rounded("{:.2f}", mean("psnr")),
                       rounded("{:.4f}", mean("ssim")), rounded("{:.4f}", mean("flip"))});
    }
  }
  return table;
}

Table slope_table(const StudyResult& result) {
  Table table = {{"method", "slope against spp", "against seconds"}};
  for (const StudyCurve& curve : result.curves) {
    table.push_back({printable(curve.method), rounded("{:.2f}", curve.spp_slope),
                     rounded("{:.2f}", curve.seconds_slope)});
  }
  return table;
}

std::string summary_table(const StudyResult& result) {
  std::string text = aligned(point_table(result)) + "\n" + aligned(slope_table(result)) + "\n";
  for (const auto& [name, formula] : result.formulas) {
    if (name == "relmse") text += fmt::format("relMSE is the {}.\n", formula);
  }
  if (result.noise_floor) {
    text += fmt::format(
        "The reference's noise adds {:.3e} to each; the corrected errors leave that out.\n",
        *result.noise_floor);
  }
  text += "A bias is found if it is over three standard errors; more seeds find a smaller one.\n";
  return text;
}

void write_tables(const std::filesystem::path& folder, const StudyResult& result,
                  const Guard& guard, Attempts& attempts) {
  attempts.make([&] { guard.write_text(folder / "results.csv", csv_of(results_csv(result))); });
  attempts.make([&] { guard.write_text(folder / "summary.csv", csv_of(summary_csv(result))); });
}

}  // namespace delray
