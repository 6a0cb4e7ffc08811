#pragma once

#include "formats/common/fields.h"
#include "scene/assets.h"

namespace delray {

// A number, a colour, a file's name or an object. `range` bounds the values that are typed.
Texture read_texture(const Value& value, Texels texels, Range range, Assets& assets,
                     bool is_albedo = false);

}  // namespace delray
