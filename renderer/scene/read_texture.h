#pragma once

#include "scene/assets.h"
#include "scene/fields.h"

namespace delray {

Texture constant_texture(Vec3f color);

// A number, a colour, a file's name or an object. `range` bounds the values that are typed.
Texture read_texture(const Value& value, Texels texels, Range range, Assets& assets,
                     bool is_albedo = false);

// Appends it to the scene and returns its index.
int add_texture(Scene& scene, Texture texture);

}  // namespace delray
