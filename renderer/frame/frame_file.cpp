#include "frame/frame_file.h"

#include <algorithm>
#include <ranges>

#include "core/allowance.h"
#include "core/error.h"
#include "core/files.h"
#include "frame/header_text.h"
#include "frame/image_output.h"
#include "frame/named_images.h"
#include "image/formats.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// Those of the file's layers that the table does not account for.
std::vector<LayerName> extra_layers_in(const ExrPart& part) {
  std::vector<LayerName> names;
  for (const std::string& channel : part.channels) {
    if (!channel.ends_with(".R") && !channel.ends_with(".Y")) continue;
    const std::string name = channel.substr(0, channel.size() - 2);
    if (is_reserved_layer_name(name) || std::ranges::contains(names, name, &LayerName::text))
      continue;
    names.push_back(extra_layer_name(name, channel.ends_with(".R") ? 3 : 1));
  }
  return names;
}

// Makes each of the frame's images that the file has, and says where the channels go.
std::vector<ExrPlane<Image>> make_layers(const fs::path& path, const ExrPart& part, Frame& frame) {
  std::vector<ExrPlane<Image>> planes;
  const auto make = [&](const LayerName& name, Image& image) {
    const auto channels = std::views::iota(0, int(name.letters.size()));
    const auto present = [&](int c) { return part.has(name.channel(c)); };
    if (std::ranges::none_of(channels, present)) return;
    image = Image(part.window.width, part.window.height, int(channels.size()));
    for (const int c : channels) {
      if (!present(c)) throw Error("{} lacks the channel {}", path.string(), name.channel(c));
      planes.push_back({name.channel(c), &image, c});
    }
  };
  for (const auto& [name, image] : named_images(frame)) make(name, *image);
  for (const LayerName& name : extra_layers_in(part)) make(name, frame.extra_layers[name.text]);
  return planes;
}

ExrPart read_frame_part(const fs::path& path) {
  if (!is_frame_file(path)) {
    // Tells of a missing or unreadable file first.
    if (!is_exr(path)) read_file(path);
    throw Error("{} is not a frame EXR written by delray", path.string());
  }
  return read_exr_parts(path).front();
}

}  // namespace

void write_frame(const fs::path& path, const Frame& frame, Layers layers, const Guard& guard) {
  for (const auto& [name, image] : frame.extra_layers) {
    if (layers == Layers::all && is_reserved_layer_name(name)) {
      throw Error("cannot write {}: the layer name \"{}\" is taken", path.string(), name);
    }
  }
  std::vector<ExrPlane<const Image>> planes;
  for (const auto& [name, image] : named_images(frame)) {
    if (image->empty() || (layers == Layers::color && image != &frame.color)) continue;
    if (image->width() != frame.window.width || image->height() != frame.window.height ||
        image->channels() != std::ssize(name.letters)) {
      throw Error("cannot write {}: the layer of {} does not have the frame's shape", path.string(),
                  name.channel(0));
    }
    for (int c = 0; c < image->channels(); ++c) planes.push_back({name.channel(c), image, c});
  }
  write_exr(path, exr_header(frame), planes, guard);
}

FrameHeader read_frame_header(const fs::path& path) {
  return parse_header(path, read_frame_part(path));
}

Frame read_frame(const fs::path& path) {
  const ExrPart part = read_frame_part(path);
  Frame frame(parse_header(path, part));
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

Image read_layer(const fs::path& path, LayerMember layer) {
  if (!is_frame_file(path)) return {};
  const ExrPart part = read_exr_parts(path).front();
  const LayerName name = name_of(layer_of(layer));
  if (!part.has(name.channel(0))) return {};
  Image image =
      image_to_read_into(path, part.window.width, part.window.height, layer_of(layer).channels());
  std::vector<ExrPlane<Image>> planes;
  planes.reserve(image.channels());
  for (int c = 0; c < image.channels(); ++c) planes.push_back({name.channel(c), &image, c});
  read_exr_planes(path, part, planes);
  return image;
}

std::vector<std::string> read_covered_objects(const fs::path& path) {
  std::vector<std::string> objects;
  for (const LayerName& name : extra_layers_in(read_frame_part(path))) {
    if (const auto object = covered_object(name.text)) objects.push_back(*object);
  }
  return objects;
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
