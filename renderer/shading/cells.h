#pragma once

// Tables for sampling the unit square by a light's brightness.

#include <functional>
#include <vector>

#include "core/vector.h"

namespace delray {

// How the unit square lies on a light. On the round ones it holds the texture coordinates.
enum class Chart { flat, disk, sphere };

struct Cells {
  Chart chart;
  int width, height;  // powers of two
  // The mean brightness of each cell, and the mean of its square.
  std::vector<Vec2f> moments = std::vector<Vec2f>(size_t(width) * height);

  Vec2f at(int x, int y) const { return moments[size_t(y) * width + x]; }
  // One cell's fraction of the whole light's area.
  double area(int y) const;
};

// Samples each cell at four points. Tables that fit the cache are several times faster to use, so
// the cells then grow while that adds little noise, down to `least` a side. A small bright spot
// keeps them fine, but then draws most samples to the same few.
Cells survey_cells(Chart chart, Vec2<int> size, int least,
                   const std::function<float(Vec2f)>& brightness);

// The mean over the light of the brightness, and of its square.
Vec2<double> moments_of(const Cells& cells);

// Writes height + 1 CDF values for the rows, and width + 1 for each row's columns.
void tabulate(const Cells& cells, float* rows, float* columns);

}  // namespace delray
