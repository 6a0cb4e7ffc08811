#pragma once

#include "core/dispatch.h"
#include "grid/grid.h"

namespace delray {

// An albedo or a normal, with the sum of its channels' variances.
struct Feature {
  Grid value, variance;
};

// With `prefilter`, each pixel is averaged with those neighbours that noise could explain.
DELRAY_KERNEL(Feature make_feature(const Grid& value, const Grid& variance, bool prefilter));

}  // namespace delray
