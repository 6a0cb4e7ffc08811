#include "image/frame_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/allowance.h"
#include "core/error.h"
#include "core/files.h"
#include "image/exr.h"
#include "image/formats.h"
#include "image/frame_header.h"
#include "image/image_file.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

struct Layer {
  std::string_view name;
  std::string_view suffixes;  // one letter a channel
  Image Frame::* image;
};

constexpr std::array kLayers = {
    Layer{"", "RGB", &Frame::color},
    Layer{"", "Z", &Frame::depth},
    Layer{"primal", "RGB", &Frame::primal},
    Layer{"emission", "RGB", &Frame::emission},
    Layer{"primal_variance", "RGB", &Frame::primal_variance},
    Layer{"dx", "RGB", &Frame::dx},
    Layer{"dy", "RGB", &Frame::dy},
    Layer{"dx_variance", "RGB", &Frame::dx_variance},
    Layer{"dy_variance", "RGB", &Frame::dy_variance},
    Layer{"mixed_primal", "RGB", &Frame::mixed_primal},
    Layer{"albedo", "RGB", &Frame::albedo},
    Layer{"normal", "XYZ", &Frame::normal},
    Layer{"albedo_variance", "RGB", &Frame::albedo_variance},
    Layer{"normal_variance", "XYZ", &Frame::normal_variance},
};

std::string channel_name(std::string_view layer, char suffix) {
  return fmt::format("{}{}{}", layer, layer.empty() ? "" : ".", suffix);
}

bool is_standard_layer(std::string_view name) {
  return std::any_of(kLayers.begin(), kLayers.end(),
                     [&](const Layer& layer) { return layer.name == name; });
}

// Makes each of the frame's images that the file has, and says where the channels go.
std::vector<ExrPlane<Image>> make_layers(const fs::path& path, const ExrPart& part, Frame& frame) {
  std::vector<ExrPlane<Image>> planes;
  const auto make = [&](std::string_view name, std::string_view suffixes, Image& image) {
    const auto present = [&](char suffix) { return part.has(channel_name(name, suffix)); };
    if (std::none_of(suffixes.begin(), suffixes.end(), present)) return;
    image = Image(part.window.width, part.window.height, int(suffixes.size()));
    for (int c = 0; c < image.channels(); ++c) {
      planes.push_back({channel_name(name, suffixes[c]), &image, c});
      if (!present(suffixes[c])) {
        throw Error("{} lacks the channel {}", path.string(), planes.back().name);
      }
    }
  };
  for (const Layer& layer : kLayers) make(layer.name, layer.suffixes, frame.*layer.image);
  for (const std::string& channel : part.channels) {
    if (!channel.ends_with(".R") && !channel.ends_with(".Y")) continue;
    const std::string name = channel.substr(0, channel.size() - 2);
    if (is_standard_layer(name) || frame.extra_layers.contains(name)) continue;
    make(name, channel.ends_with(".R") ? "RGB" : "Y", frame.extra_layers[name]);
  }
  return planes;
}

ExrPart read_header(const fs::path& path, Frame& frame) {
  if (!is_frame_file(path)) {
    // Tells of a missing or unreadable file first.
    if (!is_exr(path)) read_file(path);
    throw Error("{} is not a frame EXR written by delray", path.string());
  }
  ExrPart part = read_exr_parts(path).front();
  frame = parse_header(path, part);
  return part;
}

}  // namespace

void write_frame(const fs::path& path, const Frame& frame, Layers layers, const Guard& guard) {
  std::vector<ExrPlane<const Image>> planes;
  const auto add = [&](std::string_view name, std::string_view suffixes, const Image& image) {
    if (image.empty()) return;
    if (image.width() != frame.window.width || image.height() != frame.window.height ||
        image.channels() != int(suffixes.size())) {
      throw Error("cannot write {}: the layer of {} does not have the frame's shape", path.string(),
                  channel_name(name, suffixes[0]));
    }
    for (int c = 0; c < image.channels(); ++c) {
      planes.push_back({channel_name(name, suffixes[c]), &image, c});
    }
  };
  if (layers == Layers::color) {
    add("", "RGB", frame.color);
  } else {
    for (const Layer& layer : kLayers) add(layer.name, layer.suffixes, frame.*layer.image);
    for (const auto& [name, image] : frame.extra_layers) {
      if (is_standard_layer(name)) {
        throw Error("cannot write {}: the layer name \"{}\" is taken", path.string(), name);
      }
      add(name, image.channels() == 1 ? "Y" : "RGB", image);
    }
  }
  ExrPart part;
  part.window = frame.window;
  part.display = {0, 0, frame.full_width, frame.full_height};
  part.text = header_text(frame);
  write_exr(path, part, planes, guard);
}

Frame read_frame_header(const fs::path& path) {
  Frame frame;
  read_header(path, frame);
  return frame;
}

Frame read_frame(const fs::path& path) {
  Frame frame;
  const ExrPart part = read_header(path, frame);
  require_memory(Image::bytes(part.window, int(part.channels.size())), "reading " + path.string());
  const std::vector<ExrPlane<Image>> planes = make_layers(path, part, frame);
  if (frame.color.empty()) throw Error("{} lacks the channels R, G and B", path.string());
  read_exr_planes(path, part, planes);
  return frame;
}

int count_channels(const fs::path& path) {
  return int(read_exr_parts(path).front().channels.size());
}

bool is_frame_file(const fs::path& path) {
  return is_exr(path) && is_frame(read_exr_parts(path).front());
}

Image read_extra_layer(const fs::path& path, const std::string& name) {
  if (!is_frame_file(path)) return {};
  const ExrPart part = read_exr_parts(path).front();
  if (!part.has(channel_name(name, 'R'))) return {};
  Image image = image_to_read_into(path, part.window.width, part.window.height, 3);
  std::vector<ExrPlane<Image>> planes;
  for (const int c : {0, 1, 2}) planes.push_back({channel_name(name, "RGB"[c]), &image, c});
  read_exr_planes(path, part, planes);
  return image;
}

void write_output(const fs::path& path, const Frame& frame, Layers layers, const Guard& guard,
                  bool only_copy) {
  switch (output_format(path)) {
    case OutputFormat::exr:
      return write_frame(path, frame, layers, guard);
    case OutputFormat::pfm:
      return write_image(path, frame.color, {.only_copy = only_copy}, guard);
    case OutputFormat::png:
      return write_png(path, tone_mapped(frame.color, frame.tone_map),
                       {.only_copy = only_copy, .png_gamma = png_gamma_of(frame.tone_map)}, guard);
  }
}

}  // namespace delray
