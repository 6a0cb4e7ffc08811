#pragma once

#include "blur/blur.h"

namespace delray {

// The pixels that a blur works on.
struct Selection {
  Window area;  // in the image's own pixels; may be empty

  // With a mask or objects, these have the size of `area`.
  Image amount;  // how much of each pixel is replaced, from 0 to 1
  Image weight;  // how much each pixel gives to others
};

// For an image that is `window` of the picture `display`, and has these extra layers.
Selection select_pixels(const Blur& blur, const Window& window, const Window& display,
                        const std::map<std::string, Image>& layers);

}  // namespace delray
