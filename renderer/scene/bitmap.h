#pragma once

#include <compare>

#include "image/image_file.h"
#include "shading/texture.h"

namespace delray {

// What a texture takes from an image. Only colours are decoded; the others are data.
enum class Texels {
  color,         // with a power of 2.2, unless the image is of floats
  linear_color,  // as stored

  average,  // of red, green and blue
  height,   // the same, but it may be negative
  opacity,  // the alpha channel if there is one, else the average
  // As `opacity`, but a colour picture without alpha is opaque. The format reads PNG and JPEG so.
  picture_opacity,
};

struct Decoding {
  Texels texels = Texels::color;
  float exponent = 1;  // a further power

  auto operator<=>(const Decoding&) const = default;
};

// Values that are negative or not finite become 0.
Bitmap make_bitmap(ImageFile image, Decoding decoding);

}  // namespace delray
