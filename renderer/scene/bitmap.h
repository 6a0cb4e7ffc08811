#pragma once

#include "image/image_file.h"
#include "shading/texture.h"

namespace delray {

// What a texture takes from an image. Only colours are decoded; the others are data.
enum class Texels {
  color,         // with a power of 2.2, unless the image is of floats
  linear_color,  // as stored
  average,       // of red, green and blue
  opacity,       // the alpha channel if there is one, else the average
  // As `opacity`, but a colour picture without alpha is opaque. The format reads PNG and JPEG so.
  picture_opacity,
};

// Values that are negative or not finite become 0; `average` keeps the negative ones, as heights.
Bitmap make_bitmap(ImageFile image, Texels texels);

}  // namespace delray
