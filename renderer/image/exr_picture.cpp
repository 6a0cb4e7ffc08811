// Finds the picture among an EXR's parts, layers and channels.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "image/exr.h"
#include "image/exr_colors.h"
#include "image/formats.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// The channels of one part that share a prefix.
struct Layer {
  const ExrPart* part = nullptr;
  std::string prefix;
  std::map<std::string, std::string> channels;  // full names by lower-case suffix

  bool has(const char* suffix) const { return channels.contains(suffix); }
  bool is_rgb() const { return int(has("r")) + int(has("g")) + int(has("b")) >= 2; }
  bool is_grey() const { return channels.size() == 1 || (channels.size() == 2 && has("a")); }
  std::string name() const { return prefix.empty() ? part->name : prefix; }
};

std::vector<Layer> layers_of(const std::vector<ExrPart>& parts) {
  std::vector<Layer> layers;
  for (const ExrPart& part : parts) {
    if (part.deep) continue;
    std::map<std::string, std::map<std::string, std::string>> by_prefix;
    for (const std::string& channel : part.channels) {
      const size_t dot = channel.rfind('.');
      std::string suffix = lower_case(channel.substr(dot + 1));
      if (suffix == "red" || suffix == "green" || suffix == "blue" || suffix == "alpha") {
        suffix.resize(1);
      }
      by_prefix[dot == std::string::npos ? "" : channel.substr(0, dot)][suffix] = channel;
    }
    for (const auto& [prefix, channels] : by_prefix) layers.push_back({&part, prefix, channels});
  }
  return layers;
}

// The lower, the surer it is that the layer is the picture.
enum Rank { main_color, named_color, main_luminance, other_color, other_grey, not_a_picture };

Rank rank(const Layer& layer) {
  if (layer.is_rgb()) {
    if (layer.prefix.empty()) return main_color;
    const std::string name = lower_case(layer.prefix.substr(layer.prefix.rfind('.') + 1));
    for (const char* usual : {"combined", "beauty", "rgba", "rgb", "color", "c", "ci"}) {
      if (name == usual) return named_color;
    }
    return other_color;
  }
  if (layer.prefix.empty() && layer.has("y") && !layer.has("x")) return main_luminance;
  return layer.is_grey() ? other_grey : not_a_picture;
}

Layer choose_layer(const fs::path& path, const std::vector<ExrPart>& parts) {
  const std::vector<Layer> layers = layers_of(parts);
  if (layers.empty()) throw Error("{} holds only deep pixels, not a flat image", path.string());
  const Layer& best =
      *std::min_element(layers.begin(), layers.end(),
                        [](const Layer& a, const Layer& b) { return rank(a) < rank(b); });
  if (rank(best) == not_a_picture) {
    throw Error("{} has no colour or grey channels, only {}", path.string(),
                fmt::join(best.part->channels, ", "));
  }
  std::vector<std::string> equals;
  for (const Layer& layer : layers) {
    if (rank(layer) == rank(best)) equals.push_back(layer.name());
  }
  // Among parts with a main image, such as two views, the first is the default.
  if (equals.size() > 1 && rank(best) != main_color && rank(best) != main_luminance) {
    throw Error("{} has no main image, and several layers that could be it: {}", path.string(),
                fmt::join(equals, ", "));
  }
  return best;
}

// Suffixes of the channels to read, in the order of the image's channels.
std::vector<std::string> suffixes_of(const Layer& layer) {
  std::vector<std::string> suffixes;
  if (layer.is_rgb() || layer.has("ry")) {
    suffixes = {"r", "g", "b"};
  } else if (layer.has("y")) {
    suffixes = {"y"};
  } else {
    for (const auto& channel : layer.channels) {
      if (channel.first != "a") suffixes.push_back(channel.first);
    }
  }
  if (layer.has("a")) suffixes.emplace_back("a");
  return suffixes;
}

// The library's green is a difference, and so NaN where the luminance is infinite or red or blue
// overflows. Such a channel takes the luminance. Returns whether there was one.
bool mend_overflow(const fs::path& path, const Layer& layer, Image& image) {
  Image luminance;
  bool mended = false;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      for (int c = 0; c < 3; ++c) {
        float& value = image.at(c, x, y);
        if (std::isfinite(value) || value > 0) continue;
        if (luminance.empty()) {
          luminance = image_to_read_into(path, image.width(), image.height(), 1);
          read_exr_planes(path, *layer.part, {{"Y", &luminance, 0}});
        }
        value = luminance.at(0, x, y);
        mended |= !std::isnan(value);
      }
    }
  }
  return mended;
}

float largest_color_value(const Layer& layer, const std::vector<std::string>& suffixes) {
  float largest = 65504;  // of halves, the narrowest type, in which luminance-chroma is decoded
  for (const auto& [suffix, channel] : layer.channels) {
    if (suffix != "a" && std::ranges::contains(suffixes, suffix)) {
      largest = std::max(largest, layer.part->largest.at(channel));
    }
  }
  return largest;
}

}  // namespace

ImageFile read_exr_picture(const fs::path& path, Content content) {
  const std::vector<ExrPart> parts = read_exr_parts(path);
  const Layer layer = choose_layer(path, parts);
  const ExrPart& part = *layer.part;
  const std::vector<std::string> suffixes = suffixes_of(layer);
  Image image =
      image_to_read_into(path, part.window.width, part.window.height, int(suffixes.size()));
  bool revised = false;
  if (!layer.is_rgb() && layer.has("ry")) {
    if (part.index != 0 || !layer.prefix.empty()) {
      throw Error("{}: luminance-chroma channels are read only as the main image of the first part",
                  path.string());
    }
    read_exr_luminance_chroma(path, image);
    revised = mend_overflow(path, layer, image);
  } else {
    std::vector<ExrPlane<Image>> planes;
    for (int c = 0; c < image.channels(); ++c) {
      const auto found = layer.channels.find(suffixes[c]);
      if (found != layer.channels.end()) planes.push_back({found->second, &image, c});
    }
    read_exr_planes(path, part, planes);
  }
  // A lone channel such as Z has no colour space.
  if (image.channels() < 3 && !layer.has("y")) content = Content::data;
  revised |= convert_exr_colors(path, part, parts.front(), content, image);
  ImageFile file = float_image_file(std::move(image));
  file.window = part.window;
  file.display = part.display;
  file.largest = largest_color_value(layer, suffixes);
  file.revision = int(revised);
  return file;
}

}  // namespace delray
