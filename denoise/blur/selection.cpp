#include "blur/selection.h"

#include <algorithm>

#include "core/error.h"
#include "core/threads.h"
#include "image/image_file.h"

namespace delray {
namespace {

// NaN becomes 0.
float fraction(float value) { return std::min(std::max(0.0f, value), 1.0f); }

Window selected_area(const Blur& blur, const Window& window, const Window& display) {
  if (!blur.rectangle) return {0, 0, window.width, window.height};
  const Window& rectangle = *blur.rectangle;
  const Window area = intersection(rectangle, window);
  // It may well miss a crop, but not the picture.
  if (area.width == 0 && intersection(rectangle, display).width == 0) {
    throw UsageError("the blur's rect={},{},{},{} lies outside the {}x{} picture", rectangle.x,
                     rectangle.y, rectangle.width, rectangle.height, display.width, display.height);
  }
  return {area.x - window.x, area.y - window.y, area.width, area.height};
}

// A mask is data: its stored values count, with no curve.
float mask_value(const ImageFile& mask, int x, int y) {
  const auto value = [&](int c) {
    const size_t i = (size_t(y) * mask.width + x) * mask.channels + c;
    if (mask.storage == Storage::encoded_8_bit) return float(mask.bytes[i]) / 255;
    if (mask.storage == Storage::encoded_16_bit) return float(mask.words[i]) / 65535;
    return mask.floats.at(c, x, y);
  };
  const float grey = mask.channels >= 3 ? (value(0) + value(1) + value(2)) / 3 : value(0);
  const bool straight_alpha = has_alpha(mask.channels) && mask.storage != Storage::linear_float;
  return fraction(straight_alpha ? grey * value(mask.channels - 1) : grey);
}

// The mask covers either the image or the whole picture that it is cut from.
Image read_mask(const std::filesystem::path& path, const Window& area, const Window& window,
                const Window& display) {
  const ImageFile mask = read_image_file(path, Orientation::as_shown, Content::data);
  const auto fits = [&](const Window& size) {
    return mask.display.width == size.width && mask.display.height == size.height;
  };
  if (!fits(display) && !fits(window)) {
    throw Error("the mask {} is {}x{}, but the picture is {}x{}", path.string(), mask.display.width,
                mask.display.height, display.width, display.height);
  }
  const Window& covered = fits(display) ? display : window;
  const int64_t left = int64_t(window.x) + area.x - covered.x + mask.display.x - mask.window.x;
  const int64_t top = int64_t(window.y) + area.y - covered.y + mask.display.y - mask.window.y;
  Image amount(area.width, area.height, 1);
  parallel_for(area.height, [&](int y) {
    if (top + y < 0 || top + y >= mask.height) return;
    for (int64_t x = std::max<int64_t>(0, -left); x < area.width && left + x < mask.width; ++x) {
      amount.at(0, int(x), y) = mask_value(mask, int(left + x), int(top + y));
    }
  });
  return amount;
}

std::vector<const Image*> coverage_layers(const Blur& blur,
                                          const std::map<std::string, Image>& layers) {
  std::vector<const Image*> found;
  for (const std::string& object : blur.objects) {
    const auto layer = layers.find(coverage_layer(object));
    if (layer == layers.end()) {
      throw Error(
          "cannot blur the object \"{}\": the image has no layer {}. A frame EXR has it "
          "when it is rendered with a blur of that object, such as box:0:object={}",
          object, coverage_layer(object), object);
    }
    found.push_back(&layer->second);
  }
  return found;
}

}  // namespace

Selection select_pixels(const Blur& blur, const Window& window, const Window& display,
                        const std::map<std::string, Image>& layers) {
  Selection selection;
  const Window area = selection.area = selected_area(blur, window, display);
  const std::vector<const Image*> objects = coverage_layers(blur, layers);
  const bool masked = !blur.mask.empty();
  if (!masked && objects.empty()) return selection;

  selection.amount =
      masked ? read_mask(blur.mask, area, window, display) : Image(area.width, area.height, 1);
  selection.weight = Image(area.width, area.height, 1);
  parallel_for(area.height, [&](int y) {
    for (int x = 0; x < area.width; ++x) {
      float covered = objects.empty() ? 1 : 0;
      for (const Image* layer : objects) covered += layer->at(0, area.x + x, area.y + y);
      // A pixel on an object's outline holds some of the background's colour, so it counts only
      // where no whole pixel is in reach.
      constexpr float kOutlineWeight = 1e-15f;
      const bool whole = covered > 1 - 1e-5f;
      float& amount = selection.amount.at(0, x, y);
      amount = (masked ? amount : 1) * (whole ? 1 : fraction(covered));
      selection.weight.at(0, x, y) = whole ? amount : kOutlineWeight * amount;
    }
  });
  return selection;
}

}  // namespace delray
