#pragma once

#include <compare>

#include "image/image_file.h"
#include "shading/texture.h"

namespace delray {

// What a texture takes from an image. Only colours are decoded; the others are data.
enum class Texels {
  color,         // with Decoding's gamma, unless the image is of floats
  linear_color,  // as stored
  normals,       // the same, whatever colour space the file names

  average,  // of red, green and blue
  height,   // the same, but it may be negative
  opacity,  // the alpha channel if there is one, else the average
  // As `opacity`, but a colour picture without alpha is opaque.
  picture_opacity,
};

inline bool is_color(Texels texels) {
  return texels == Texels::color || texels == Texels::linear_color;
}

// One channel in place of what `Texels` would take.
enum class Channel { r, g, b, a, luminance, usual };

struct Decoding {
  Texels texels = Texels::color;
  float exponent = 1;  // a further power
  Channel channel = Channel::usual;
  float gamma = 2.2f;

  auto operator<=>(const Decoding&) const = default;
};

// How many texels had a value that a texture can't have.
struct Replaced {
  int64_t infinite = 0;                 // by the largest that the file could hold
  int64_t undefined = 0, negative = 0;  // by 0
};

Bitmap make_bitmap(ImageFile image, Decoding decoding, Replaced* replaced = nullptr);

// What an infinite value of this image becomes.
float largest_texel(const ImageFile& image);

}  // namespace delray
