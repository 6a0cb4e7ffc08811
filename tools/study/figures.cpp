#include "study/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "study/figure_files.h"
#include "study/tables.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// Okabe and Ito's colours, which the colour-blind can tell apart, and two of Tol's. The marks
// differ too, for print in grey.
constexpr std::array kColors = {"#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                "#e69f00", "#56b4e9", "#882255", "#999933"};
constexpr std::array kMarks = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10};

struct Axis {
  const char* name;
  const char* label;
  double StudyPoint::* value;
  double StudyCurve::* slope;
  bool doubles;  // its values are mostly powers of two
};

constexpr Axis kSpp = {"spp", "samples per pixel", &StudyPoint::spp, &StudyCurve::spp_slope, true};
constexpr Axis kSeconds = {"seconds", "seconds, with reconstruction", &StudyPoint::seconds,
                           &StudyCurve::seconds_slope, false};

struct Plot {
  std::string name, label, caption;
  Axis axis;
  std::function<Spread(const StudyPoint&)> value;
  bool logarithmic = true;
  bool is_error = false;  // has slopes and a noise floor
};

// In octal, no character of a name can end the string or start a command.
std::string gnuplot_text(const std::string& text) {
  std::string result = "\"";
  for (const char c : printable(text)) {
    const bool plain = uint8_t(c) > 127 || std::isalnum(uint8_t(c)) != 0 ||
                       std::string_view(" .,:=+-_()").contains(c);
    result += plain ? std::string(1, c) : fmt::format("\\{:04o}", int(c));
  }
  return result + '"';
}

struct Extent {
  double least = INFINITY, most = -INFINITY;

  void include(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

// The fewer decades an axis spans, the more ticks each of them gets.
std::string log_scale(char axis, double low, double high, bool doubles) {
  const double decades = std::log10(high / low);
  const bool binary = doubles && decades > 0.6;
  std::string script = fmt::format("set logscale {0} {1}\nset {0}range [{2:.6e}:{3:.6e}]", axis,
                                   binary ? 2 : 10, low, high);
  if (binary) return script;
  const std::vector<double> labelled = decades > 2.5 ? std::vector{1.0}
                                       : decades > 0.9
                                           ? std::vector{1.0, 2.0, 5.0}
                                           : std::vector{1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0};
  std::vector<std::string> ticks;
  for (int power = int(std::floor(std::log10(low))); power <= std::log10(high); ++power) {
    for (const double digit : {1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0}) {
      const double value = digit * std::pow(10.0, power);
      if (value < low || value > high) continue;
      if (!std::ranges::contains(labelled, digit)) {
        if (digit != 1.5) ticks.push_back(fmt::format("'' {:g} 1", value));
      } else if (low > 1e-3 && decades <= 2.5) {
        ticks.push_back(fmt::format("'{0:g}' {0:g}", value));
      } else {
        ticks.push_back(fmt::format("'{}10^{{{}{}}}' {:g}",
                                    digit == 1 ? "" : fmt::format("{}×", digit),
                                    power < 0 ? "−" : "", std::abs(power), value));
      }
    }
  }
  return script + fmt::format("\nset {}tics ({})", axis, fmt::join(ticks, ", "));
}

// Empty if no point can be shown.
std::string script_of(const Plot& plot, const StudyResult& result) {
  const auto can_show = [&](double y) { return std::isfinite(y) && (y > 0 || !plot.logarithmic); };
  std::string data;
  std::vector<std::string> bands, lines;
  Extent across, up;
  size_t longest_title = 0;
  for (size_t i = 0; i < result.curves.size(); ++i) {
    const StudyCurve& curve = result.curves[i];
    std::string rows;
    for (const StudyPoint& point : curve.points) {
      const Spread y = plot.value(point);
      if (!can_show(y.mean)) continue;
      const double x = point.*plot.axis.value, least = can_show(y.least) ? y.least : y.mean / 10;
      rows += fmt::format("{:.6g} {:.6g} {:.6g} {:.6g}\n", x, y.mean, least, y.most);
      across.include(x);
      up.include(least);
      up.include(y.most);
    }
    if (rows.empty()) continue;
    data += fmt::format("$method{} << END\n{}END\n", i, rows);
    std::string title = curve.method;
    const double slope = curve.*plot.axis.slope;
    if (plot.is_error && !std::isnan(slope)) {
      title += fmt::format(" ({}{:.2f})", slope < 0 ? "−" : "", std::abs(slope));
    }
    longest_title = std::max(longest_title, title.size());
    const char* color = kColors[i % kColors.size()];
    bands.push_back(
        fmt::format("$method{} using 1:3:4 with filledcurves fc rgb '{}' notitle", i, color));
    lines.push_back(fmt::format(
        "$method{} using 1:2 with linespoints lc rgb '{}' lw 1.6 pt {} ps 0.6 title {} noenhanced",
        i, color, kMarks[i % kMarks.size()], gnuplot_text(title)));
  }
  if (lines.empty()) return {};
  if (plot.is_error && result.noise_floor > 0) {
    lines.push_back(fmt::format("{:.6e} lc rgb '#666666' dt 2 lw 1.2 title 'reference noise'",
                                *result.noise_floor));
    up.include(*result.noise_floor);
    longest_title = std::max<size_t>(longest_title, 15);
  }

  const std::string y_scale = plot.logarithmic
                                  ? log_scale('y', up.least / 1.3, up.most * 1.3, false)
                                  : "set autoscale yfix\nset offsets 0, 0, graph 0.05, graph 0.05";
  const size_t legend_columns = std::clamp<size_t>(76 / (longest_title + 7), 1, 4);
  const size_t legend_rows = (lines.size() + legend_columns - 1) / legend_columns;
  // In inches. Fixed margins give every figure the same frame, whatever its legend.
  constexpr double kFrame = 2.7, kAbove = 0.1, kAxis = 0.58, kLegendRow = 0.2;
  const double legend = kLegendRow * double(legend_rows) + 0.05;
  const double height = kAbove + kFrame + kAxis + legend;
  return fmt::format(
      R"(# Columns: {axis}, then the mean, least and most over the seeds.
{data}
set encoding utf8
set minussign
set lmargin at screen 0.18
set rmargin at screen 0.97
set tmargin at screen {top:.3f}
set bmargin at screen {bottom:.3f}
set key at screen 0.53, {key:.3f} center top vertical maxrows {legend_rows} Left reverse samplen 2 spacing 1.15
set grid lc rgb '#dddddd' lt 1 lw 0.5
set border 3
set tics nomirror out scale 0.6, 0.3
set xtics offset 0, 0.3
set ytics offset 0.5, 0
set xlabel '{axis_label}' offset 0, 0.6
set label '{label}' at screen 0.025, graph 0.5 center rotate
{x_scale}
{y_scale}
set style fill transparent solid 0.15 noborder

set terminal svg size 540, {pixels:.0f} dynamic font 'Helvetica,13' background 'white'
set output '{name}.svg'
plot {bands}, \
     {lines}
set terminal pdfcairo size 5, {height:.2f} font 'Helvetica,14'
set output '{name}.pdf'
replot
)",
      fmt::arg("axis", plot.axis.name), fmt::arg("data", data),
      fmt::arg("top", 1 - kAbove / height), fmt::arg("bottom", (kAxis + legend) / height),
      fmt::arg("key", legend / height), fmt::arg("axis_label", plot.axis.label),
      fmt::arg("label", plot.label),
      fmt::arg("x_scale", log_scale('x', across.least / 1.2, across.most * 1.2, plot.axis.doubles)),
      fmt::arg("y_scale", y_scale), fmt::arg("legend_rows", legend_rows),
      fmt::arg("pixels", 108 * height), fmt::arg("height", height), fmt::arg("name", plot.name),
      fmt::arg("bands", fmt::join(bands, ", \\\n     ")),
      fmt::arg("lines", fmt::join(lines, ", \\\n     ")));
}

std::vector<Plot> plots_of(const std::vector<std::string>& metrics, const StudyResult& result) {
  std::vector<Plot> plots;
  const auto score = [](const std::string& name) {
    return [name](const StudyPoint& point) { return point.scores.at(name); };
  };
  const std::string band = "Lines are means over the seeds, and bands their range.";
  for (const Axis& axis : {kSpp, kSeconds}) {
    plots.push_back(
        {fmt::format("relmse-{}", axis.name),
         result.noise_floor ? "relMSE, less the reference noise" : "relMSE",
         fmt::format("Error against {}. {} Fitted slopes are in brackets.", axis.name, band), axis,
         score(result.error), true, true});
  }
  const auto bias = [](const StudyPoint& point) {
    const double margin = point.bias_standard_error, value = point.squared_bias;
    return Spread{point.is_biased() ? value : 0, value - margin, value + margin};
  };
  const auto variance = [](const StudyPoint& point) {
    return Spread{point.variance, point.variance, point.variance};
  };
  plots.push_back(
      {"bias-spp", "relative squared bias",
       "The part of the error that all seeds share, with its standard error. It is "
       "drawn only where it exceeds three standard errors. More seeds show a smaller one.",
       kSpp, bias});
  plots.push_back({"variance-spp", "relative variance",
                   "The part of the error that differs between seeds.", kSpp, variance});
  for (const std::string& metric : metrics) {
    if (metric == "relmse") continue;
    std::string label = metric;
    for (char& c : label) c = c == '_' ? ' ' : char(std::toupper(c));
    for (const Axis& axis : {kSpp, kSeconds}) {
      plots.push_back({fmt::format("{}-{}", metric, axis.name), label,
                       fmt::format("{} against {}. {}", label, axis.name, band), axis,
                       score(metric), metric != "psnr" && metric != "ssim"});
    }
  }
  return plots;
}

}  // namespace

std::vector<Figure> draw_figures(const fs::path& folder, const std::vector<std::string>& metrics,
                                 const Guard& guard, StudyResult& result) {
  fs::create_directories(folder);
  std::vector<Figure> figures;
  std::string failure;
  for (const Plot& plot : plots_of(metrics, result)) {
    const FigureFiles files(folder, plot.name, script_of(plot, result), guard);
    if (const std::string note = files.save_script(); !note.empty()) result.notes.push_back(note);
    try {
      if (std::string svg = files.draw(); !svg.empty())
        figures.push_back({plot.caption, std::move(svg)});
    } catch (const Error& error) {
      failure = error.what();
    }
  }
  if (!failure.empty()) {
    result.notes.push_back(fmt::format(
        "Figures are missing: {}. With gnuplot installed, the same command draws them.", failure));
  }
  return figures;
}

}  // namespace delray
