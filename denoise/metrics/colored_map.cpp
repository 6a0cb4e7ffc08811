#include <algorithm>
#include <array>
#include <cmath>

#include "core/threads.h"
#include "metrics/compare.h"

namespace delray {
namespace {

using Color = std::array<float, 3>;

// Evenly spaced stops of Smith and van der Walt's magma.
constexpr std::array<Color, 9> kMagma = {{{0, 0, 4},
                                          {28, 16, 68},
                                          {79, 18, 123},
                                          {129, 37, 129},
                                          {181, 54, 122},
                                          {229, 80, 100},
                                          {251, 135, 97},
                                          {254, 194, 135},
                                          {252, 253, 191}}};
constexpr Color kLeftOut = {0, 255, 255};

Color color_of(float level) {
  const float place = std::clamp(level, 0.0f, 1.0f) * (kMagma.size() - 1);
  const size_t stop = std::min(size_t(place), kMagma.size() - 2);
  Color color{};
  for (int c = 0; c < 3; ++c) {
    color[c] = std::lerp(kMagma[stop][c], kMagma[stop + 1][c], place - float(stop));
  }
  return color;
}

}  // namespace

Image colored_map(const Score& score) {
  // Squared errors span many orders of magnitude: 10^-4 to 1 is shown.
  const bool squared = score.name.ends_with("mse");
  Image colors(score.map.width(), score.map.height(), 3);
  parallel_for(colors.height(), [&](int y) {
    for (int x = 0; x < colors.width(); ++x) {
      const float error = score.map.at(0, x, y);
      const Color color =
          std::isnan(error) ? kLeftOut : color_of(squared ? 1 + std::log10(error) / 4 : error);
      for (int c = 0; c < 3; ++c) colors.at(c, x, y) = color[c] / 255;
    }
  });
  return colors;
}

}  // namespace delray
