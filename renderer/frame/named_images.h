#pragma once

// A frame's images under the names that they have in its file and in Python.

#include <string>
#include <string_view>
#include <vector>

#include "frame/frame.h"

namespace delray {

struct LayerName {
  std::string text;          // such as "dx" or "half1_dx"
  std::string_view letters;  // one for each channel
  bool bare = false;         // a channel's name is its letter alone

  std::string channel(int index) const;
};

LayerName name_of(const Layer& layer);
LayerName extra_layer_name(std::string text, int channels);

template <class ImageType>
struct NamedImage {
  LayerName name;
  ImageType* image;
};

// Every place for an image, empty or not: the table's layers, those of the halves and the batches,
// and the extra layers.
std::vector<NamedImage<Image>> named_images(Frame& frame);
std::vector<NamedImage<const Image>> named_images(const Frame& frame);

// Whether an extra layer of this name would be taken, in a file, for one of the others.
bool is_reserved_layer_name(std::string_view name);

// The memory that the images take.
double bytes_of(const Frame& frame);

}  // namespace delray
