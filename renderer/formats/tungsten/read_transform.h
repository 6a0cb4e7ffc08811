#pragma once

#include "formats/common/fields.h"
#include "scene/transform.h"

namespace delray {

// A matrix, or an object of position, axes, scale and rotation. The identity for an empty value.
Transform read_transform(const Value& value);

}  // namespace delray
