#pragma once

// How far an image is from a reference. docs/compare.md gives the formulas.

#include <numbers>
#include <string>
#include <string_view>
#include <vector>

#include "image/image.h"

namespace delray {

struct CompareOptions {
  std::vector<std::string> metrics;  // from metric_names(); empty for all
  double epsilon = 0.01;             // in the denominators of relmse, mape and smape
  double trim = 0;  // the fraction of worst pixels that mse, relmse, mape and smape leave out
  // For FLIP: 3840 pixels across 0.7 m, seen from 0.7 m.
  double pixels_per_degree = 3840 * std::numbers::pi / 180;
  bool low_dynamic_range = false;  // makes "flip" flip_ldr rather than flip_hdr
  bool maps = false;
};

struct Score {
  std::string name;
  double value = 0;
  std::string formula;
  bool larger_is_better = false;
  Image map;  // if asked for: one channel, each pixel's error, NaN where it has none
};

struct Comparison {
  // Given the reference's standard error, mse and relmse are each followed by NAME_corrected, which
  // has the reference's own noise taken out, and by that noise, NAME_floor.
  std::vector<Score> scores;
  int64_t pixels = 0;
  int64_t nonfinite_pixels = 0;  // NaN or infinite in either image, and left out of every score

  // Throws UsageError if there is no such score.
  const Score& operator[](std::string_view name) const;
};

std::vector<std::string> metric_names();
// Throws UsageError.
void check_options(const CompareOptions& options);

// Grey counts as three equal channels.
inline float color_at(const Image& image, int channel, int x, int y) {
  return image.at(image.channels() >= 3 ? channel : 0, x, y);
}

// The memory that `compare` takes, beside its arguments.
double comparison_bytes(const Window& size);

// Compares linear images of one size. Grey counts as three equal channels, and alpha is ignored.
Comparison compare(const Image& test, const Image& reference, const CompareOptions& options = {},
                   const Image& standard_error = {});

// A score's map as display colours, on a scale that is the same for every image.
Image colored_map(const Score& score);

}  // namespace delray
