#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "blur/separable.h"
#include "frame/frame.h"

namespace delray {

struct BlurKind;

struct Blur {
  const BlurKind* kind = nullptr;
  double horizontal = 0, vertical = 0;  // a radius or a sigma, in pixels
  int passes = 1;
  Edges edges = Edges::clamp;

  // The selection is what all of these that are given have in common.
  std::optional<Window> rectangle;  // in the pixels of the whole picture, even for a crop
  std::filesystem::path mask;
  std::vector<std::string> objects;  // each needs its coverage layer in the frame
};

// Reads KIND:SIZE[:OPTION=VALUE]..., or throws UsageError. A mask is looked for in `folder`.
Blur parse_blur(std::string_view spec, const std::filesystem::path& folder = {});

// The kinds and the options, a line each.
std::string blur_help();

// Throws what blurring `window` of the picture `display` would over the mask or the rectangle,
// before any long work is done.
void check_blur(const Blur& blur, const Window& window, const Window& display);

// Blurs frame.color.
void blur_frame(Frame& frame, const Blur& blur);

// Blurs every channel of an image that is `window` of the picture `display`.
void blur_image(Image& image, const Blur& blur, const Window& window, const Window& display);

// Blurs a whole picture into other memory of the same shape.
void blur_pixels(const Pixels<const float>& from, const Pixels<float>& to, const Blur& blur);

}  // namespace delray
