#include "blur/blur.h"

#include <algorithm>

#include "blur/kinds.h"
#include "blur/selection.h"
#include "core/threads.h"

namespace delray {
namespace {

void run_passes(const Pixels<const float>& from, const Pixels<float>& to, const Blur& blur) {
  std::optional<PixelBuffer> spare;
  if (blur.passes > 1) spare.emplace(from);
  Pixels<const float> input = from;
  for (int left = blur.passes; left > 0; --left) {
    const Pixels<float> output = left % 2 == 1 ? to : spare->pixels();
    blur.kind->apply(input, output, blur.horizontal, blur.vertical, blur.edges);
    input = output;
  }
}

// Calls body(plane, y, x, i) for each value, where i is its place in its row.
template <class Body>
void for_each_value(const Pixels<const float>& shape, Body body) {
  parallel_blocks(shape.height, 16, [&](int begin, int end) {
    const int width = shape.width, channels = shape.channels;
    for (int plane = 0; plane < shape.planes; ++plane) {
      for (int y = begin; y < end; ++y) {
        for (int x = 0; x < width; ++x) {
          for (int c = 0; c < channels; ++c) body(plane, y, x, x * channels + c);
        }
      }
    }
  });
}

// Normalised convolution, blur(weight x colour) / blur(weight), takes nothing from outside.
void run_weighted(const Pixels<const float>& from, const Pixels<float>& to, const Blur& blur,
                  Selection& selection) {
  const PixelBuffer buffer(from);
  const Pixels<float> weighted = buffer.pixels();
  for_each_value(from, [&](int plane, int y, int x, int i) {
    const float weight = selection.weight.at(0, x, y);
    weighted.row(plane, y)[i] = weight > 0 ? weight * from.row(plane, y)[i] : 0;
  });
  run_passes(weighted, to, blur);
  Image total(from.width, from.height, 1);
  run_passes(pixels_of(selection.weight), pixels_of(total), blur);
  for_each_value(from, [&](int plane, int y, int x, int i) {
    const float amount = selection.amount.at(0, x, y), weight = total.at(0, x, y);
    const float original = from.row(plane, y)[i];
    float& value = to.row(plane, y)[i];
    const float kept = amount < 1 ? (1 - amount) * original : 0;
    value = amount > 0 && weight > 0 ? kept + amount * (value / weight) : original;
  });
}

void run(const Pixels<const float>& from, const Pixels<float>& to, const Blur& blur,
         Selection selection) {
  const Window& area = selection.area;
  if (area != Window{0, 0, from.width, from.height}) copy_pixels(from, to);
  if (area.width == 0 || area.height == 0) return;
  if (selection.amount.empty()) return run_passes(from.cropped(area), to.cropped(area), blur);
  run_weighted(from.cropped(area), to.cropped(area), blur, selection);
}

void replace_with_blurred(Image& image, const Blur& blur, Selection selection) {
  Image blurred(image.width(), image.height(), image.channels());
  run(pixels_of(image), pixels_of(blurred), blur, std::move(selection));
  image = std::move(blurred);
}

}  // namespace

void blur_frame(Frame& frame, const Blur& blur) {
  const Window display = {0, 0, frame.full_width, frame.full_height};
  replace_with_blurred(frame.color, blur,
                       select_pixels(blur, frame.window, display, frame.extra_layers));
}

void blur_image(Image& image, const Blur& blur, const Window& window, const Window& display) {
  replace_with_blurred(image, blur, select_pixels(blur, window, display, {}));
}

void blur_pixels(const Pixels<const float>& from, const Pixels<float>& to, const Blur& blur) {
  const Window whole = {0, 0, from.width, from.height};
  run(from, to, blur, select_pixels(blur, whole, whole, {}));
}

void check_blur(const Blur& blur, const Window& window, const Window& display) {
  Blur without_objects = blur;
  without_objects.objects.clear();
  select_pixels(without_objects, window, display, {});
}

}  // namespace delray
