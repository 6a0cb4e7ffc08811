#pragma once

#include "grid/spots.h"

namespace delray::DELRAY_ISA {

// Replaces each column by X(k) = sum over y of x(y) cos(pi k (y + 1/2) / height), for any height.
void cosine_transform_columns(Grid& image);
void inverse_cosine_transform_columns(Grid& image);

}  // namespace delray::DELRAY_ISA
