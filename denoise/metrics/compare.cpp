#include "metrics/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/allowance.h"
#include "core/error.h"
#include "core/threads.h"
#include "image/tone_map.h"
#include "metrics/perceptual.h"

namespace delray {
namespace {

constexpr double kLeftOut = std::numeric_limits<double>::quiet_NaN();

// A value for each pixel, row by row. Squares of floats need the range of a double.
using Errors = std::vector<double>;

double mean_of(const Errors& errors) {
  double sum = 0, count = 0;
  for (const double error : errors) {
    if (std::isnan(error)) continue;
    sum += error;
    ++count;
  }
  return sum / count;
}

void leave_out_worst(Errors& errors, double fraction) {
  if (fraction == 0) return;
  std::vector<int32_t> order;
  for (int32_t i = 0; i < int32_t(errors.size()); ++i) {
    if (!std::isnan(errors[i])) order.push_back(i);
  }
  const auto end = order.begin() + ptrdiff_t(fraction * double(order.size()));
  std::nth_element(order.begin(), end, order.end(),
                   [&](int32_t a, int32_t b) { return errors[a] > errors[b]; });
  std::for_each(order.begin(), end, [&](int32_t i) { errors[i] = kLeftOut; });
}

class Scorer {
 public:
  Scorer(const Image& test, const Image& reference, const CompareOptions& options,
         const Image& standard_error)
      : options_(options),
        standard_error_(standard_error),
        width_(test.width()),
        height_(test.height()),
        test_(width_, height_, 3),
        reference_(width_, height_, 3),
        finite_(size_t(width_) * height_) {
    // A bad pixel is made equal in both images, so that it leaves its neighbours' scores alone.
    parallel_for(height_, [&](int y) {
      for (int x = 0; x < width_; ++x) {
        const auto is_finite = [&](const Image& image) {
          return std::isfinite(double(color_at(image, 0, x, y)) + color_at(image, 1, x, y) +
                               color_at(image, 2, x, y));
        };
        if (!is_finite(reference)) continue;
        const bool finite = is_finite(test);
        finite_[size_t(y) * width_ + x] = finite;
        for (int c = 0; c < 3; ++c) {
          reference_.at(c, x, y) = color_at(reference, c, x, y);
          test_.at(c, x, y) = color_at(finite ? test : reference, c, x, y);
        }
      }
    });
    result.pixels = int64_t(finite_.size());
    result.nonfinite_pixels = std::count(finite_.begin(), finite_.end(), 0);
    if (result.nonfinite_pixels == result.pixels) throw Error("no pixel is finite in both images");
  }

  void mse() {
    squared_error("mse", "(x-r)^2", [](double) { return 1.0; });
  }

  void relmse() {
    squared_error("relmse", fmt::format("(x-r)^2 / (r^2 + {})", options_.epsilon),
                  [&](double r) { return r * r + options_.epsilon; });
  }

  void mape() {
    add_trimmed("mape", fmt::format("|x-r| / (|r| + {})", options_.epsilon),
                channel_means(test_, reference_, [&](double x, double r) {
                  return std::abs(x - r) / (std::abs(r) + options_.epsilon);
                }));
  }

  void smape() {
    add_trimmed("smape", fmt::format("|x-r| / (|x| + |r| + {})", options_.epsilon),
                channel_means(test_, reference_, [&](double x, double r) {
                  return std::abs(x - r) / (std::abs(x) + std::abs(r) + options_.epsilon);
                }));
  }

  void psnr() {
    const double error = mean_of(channel_means(
        displayed()[0], displayed()[1], [](double x, double r) { return (x - r) * (x - r); }));
    result.scores.push_back(
        {"psnr", 10 * std::log10(1 / error), "dB, of sRGB values clipped to the peak 1", true, {}});
  }

  void ssim() {
    Errors errors = errors_of(dissimilarity_map(displayed()[0], displayed()[1]));
    Image map = map_of(errors);
    // As in the published program, windows that reach outside the image don't count.
    const int left = width_ > 2 * kSsimRadius ? kSsimRadius : 0;
    const int top = height_ > 2 * kSsimRadius ? kSsimRadius : 0;
    errors = each_pixel([&](int x, int y) {
      const bool inside = x >= left && x < width_ - left && y >= top && y < height_ - top;
      return inside ? errors[size_t(y) * width_ + x] : kLeftOut;
    });
    result.scores.push_back(
        {"ssim", 1 - mean_of(errors),
         "of sRGB values clipped to 1; Gaussian window, sigma 1.5; K = 0.01, 0.03", true,
         std::move(map)});
  }

  void flip() {
    Score score = options_.low_dynamic_range ? ldr_score() : hdr_score();
    score.name = "flip";
    result.scores.push_back(std::move(score));
  }
  void flip_ldr() { result.scores.push_back(ldr_score()); }
  void flip_hdr() { result.scores.push_back(hdr_score()); }

  Comparison result;

 private:
  template <class Value>
  Errors each_pixel(const Value& value) const {
    Errors errors(finite_.size());
    parallel_for(height_, [&](int y) {
      const size_t first = size_t(y) * width_;
      for (int x = 0; x < width_; ++x) {
        errors[first + x] = finite_[first + x] != 0 ? value(x, y) : kLeftOut;
      }
    });
    return errors;
  }

  template <class Term>
  Errors channel_means(const Image& a, const Image& b, const Term& term) const {
    return each_pixel([&](int x, int y) {
      double sum = 0;
      for (int c = 0; c < 3; ++c) sum += term(color_at(a, c, x, y), b.at(c, x, y));
      return sum / 3;
    });
  }

  Errors errors_of(const Image& map) const {
    return each_pixel([&](int x, int y) { return double(map.at(0, x, y)); });
  }

  Image map_of(const Errors& errors) const {
    if (!options_.maps) return {};
    Image map(width_, height_, 1);
    for (int y = 0; y < height_; ++y)
      std::copy_n(&errors[size_t(y) * width_], width_, map.row(0, y));
    return map;
  }

  // Returns the errors that counted.
  Errors add_trimmed(const std::string& name, const std::string& term, Errors errors) {
    Score score{name, 0, "mean of " + term, false, map_of(errors)};
    leave_out_worst(errors, options_.trim);
    score.value = mean_of(errors);
    if (options_.trim > 0) {
      score.formula += fmt::format(", less the worst {:g}% of pixels", 100 * options_.trim);
    }
    result.scores.push_back(std::move(score));
    return errors;
  }

  // For independent images, E[(x-r)^2] is the true squared error plus the variance of r.
  template <class Denominator>
  void squared_error(const std::string& name, const std::string& term,
                     const Denominator& denominator) {
    const Errors counted =
        add_trimmed(name, term, channel_means(test_, reference_, [&](double x, double r) {
                      return (x - r) * (x - r) / denominator(r);
                    }));
    if (standard_error_.empty()) return;
    Errors noise = channel_means(standard_error_, reference_,
                                 [&](double s, double r) { return s * s / denominator(r); });
    for (size_t i = 0; i < noise.size(); ++i)
      noise[i] = std::isnan(counted[i]) ? kLeftOut : noise[i];
    const double measured = result.scores.back().value, floor = mean_of(noise);
    result.scores.push_back(
        {name + "_corrected", measured - floor, fmt::format("{0} - {0}_floor", name), false, {}});
    result.scores.push_back(
        {name + "_floor", floor, name + " with the reference's standard error for x-r", false, {}});
  }

  const std::array<Image, 2>& displayed() {
    if (displayed_[0].empty()) {
      displayed_ = {tone_mapped(test_, ToneMap::srgb), tone_mapped(reference_, ToneMap::srgb)};
    }
    return displayed_;
  }

  Score flip_score(const char* name, const std::string& form, const Image& map) const {
    const Errors errors = errors_of(map);
    return {name, mean_of(errors),
            fmt::format("{}, {:.4g} pixels per degree", form, options_.pixels_per_degree), false,
            map_of(errors)};
  }

  const Score& ldr_score() {
    if (ldr_) return *ldr_;
    return ldr_.emplace(flip_score("flip_ldr", "mean LDR-FLIP, clipped to 1",
                                   flip_map(test_, reference_, options_.pixels_per_degree, {})));
  }

  const Score& hdr_score() {
    if (hdr_) return *hdr_;
    const std::vector<float> exposures = flip_exposures(reference_);
    return hdr_.emplace(
        flip_score("flip_hdr",
                   fmt::format("mean HDR-FLIP, ACES, {} exposures from {:.2f} to {:.2f}",
                               exposures.size(), exposures.front(), exposures.back()),
                   flip_map(test_, reference_, options_.pixels_per_degree, exposures)));
  }

  const CompareOptions& options_;
  const Image& standard_error_;
  int width_, height_;
  Image test_, reference_;
  std::vector<uint8_t> finite_;
  std::array<Image, 2> displayed_;
  std::optional<Score> ldr_, hdr_;
};

struct Metric {
  const char* name;
  void (Scorer::*add)();
};

constexpr std::array kMetrics = {
    Metric{"mse", &Scorer::mse},           Metric{"relmse", &Scorer::relmse},
    Metric{"mape", &Scorer::mape},         Metric{"smape", &Scorer::smape},
    Metric{"psnr", &Scorer::psnr},         Metric{"ssim", &Scorer::ssim},
    Metric{"flip", &Scorer::flip},         Metric{"flip_ldr", &Scorer::flip_ldr},
    Metric{"flip_hdr", &Scorer::flip_hdr},
};

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::contains(names, name);
}

}  // namespace

const Score& Comparison::operator[](std::string_view name) const {
  std::vector<std::string_view> names;
  for (const Score& score : scores) {
    if (score.name == name) return score;
    names.emplace_back(score.name);
  }
  throw UsageError("there is no score \"{}\"; this comparison has {}", name,
                   fmt::join(names, ", "));
}

std::vector<std::string> metric_names() {
  std::vector<std::string> names;
  names.reserve(kMetrics.size());
  for (const Metric& metric : kMetrics) names.emplace_back(metric.name);
  return names;
}

void check_options(const CompareOptions& options) {
  for (const std::string& name : options.metrics) {
    if (!contains(metric_names(), name)) {
      throw UsageError("there is no metric \"{}\"; choose from {}", name,
                       fmt::join(metric_names(), ", "));
    }
  }
  if (!(options.epsilon > 0 && std::isfinite(options.epsilon))) {
    throw UsageError("epsilon must be above 0, not {}", options.epsilon);
  }
  if (!(options.trim >= 0 && options.trim <= 0.5)) {
    throw UsageError("trim must be a fraction from 0 to 0.5, not {}", options.trim);
  }
  if (!(options.pixels_per_degree >= 5 && options.pixels_per_degree <= 1000)) {
    throw UsageError("pixels per degree must be from 5 to 1000, not {}", options.pixels_per_degree);
  }
}

double comparison_bytes(const Window& size) {
  // The blurs' scratch lines count where there are few rows.
  return Image::bytes({0, 0, size.width, size.height + 4}, 44);
}

Comparison compare(const Image& test, const Image& reference, const CompareOptions& options,
                   const Image& standard_error) {
  check_options(options);
  const auto fits = [&](const Image& image) {
    return image.width() == reference.width() && image.height() == reference.height();
  };
  if (!fits(test) || test.empty() || reference.empty()) {
    throw Error("the image is {}x{}, but the reference is {}x{}", test.width(), test.height(),
                reference.width(), reference.height());
  }
  if (!standard_error.empty() && !fits(standard_error)) {
    throw Error("the standard error does not have the reference's size");
  }
  require_memory(comparison_bytes({0, 0, test.width(), test.height()}),
                 fmt::format("comparing images of {}x{}", test.width(), test.height()));
  Scorer scorer(test, reference, options, standard_error);
  for (const Metric& metric : kMetrics) {
    if (options.metrics.empty() || contains(options.metrics, metric.name)) (scorer.*metric.add)();
  }
  return std::move(scorer.result);
}

}  // namespace delray
