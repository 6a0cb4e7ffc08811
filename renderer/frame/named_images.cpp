#include "frame/named_images.h"

#include <fmt/format.h>

#include <algorithm>

namespace delray {
namespace {

template <class ImageType, class FrameType>
std::vector<NamedImage<ImageType>> list_images(FrameType& frame) {
  std::vector<NamedImage<ImageType>> images;
  images.reserve(kLayerTable.size() * (1 + frame.halves.size() + frame.batches.size()));
  for (const Layer& layer : kLayerTable) images.push_back({name_of(layer), &(frame.*layer.image)});
  const auto add_copies = [&](std::string_view kind, auto& sets) {
    for (size_t i = 0; i < sets.size(); ++i) {
      for (const Layer& layer : kLayerTable) {
        if (layer.copies == Layer::Copies::none) continue;
        images.push_back({{fmt::format("{}{}_{}", kind, i + 1, layer.name()), layer.letters()},
                          &(sets[i].*layer.image)});
      }
    }
  };
  add_copies("half", frame.halves);
  add_copies("batch", frame.batches);
  for (auto& [name, image] : frame.extra_layers) {
    images.push_back({extra_layer_name(name, image.channels()), &image});
  }
  return images;
}

}  // namespace

std::string LayerName::channel(int index) const {
  return (bare ? "" : text + ".") + letters.at(index);
}

LayerName name_of(const Layer& layer) {
  return {std::string(layer.name()), layer.letters(), layer.is_bare()};
}

LayerName extra_layer_name(std::string text, int channels) {
  return {std::move(text), channels == 1 ? "Y" : "RGB"};
}

std::vector<NamedImage<Image>> named_images(Frame& frame) { return list_images<Image>(frame); }

std::vector<NamedImage<const Image>> named_images(const Frame& frame) {
  return list_images<const Image>(frame);
}

bool is_reserved_layer_name(std::string_view name) {
  static const std::vector<std::string> reserved = [] {
    const Frame empty;
    std::vector<std::string> names;
    for (const auto& place : named_images(empty)) {
      names.push_back(place.name.bare ? "" : place.name.text);
    }
    return names;
  }();
  return std::ranges::contains(reserved, name);
}

double bytes_of(const Frame& frame) {
  int channels = 0;
  for (const auto& named : named_images(frame)) channels += named.image->channels();
  return Image::bytes(frame.window, channels);
}

}  // namespace delray
