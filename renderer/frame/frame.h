#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "frame/header.h"
#include "frame/layers.h"

namespace delray {

inline constexpr int kBatches = 8;

// All that sampling produced. Every image has the size of `window`; an empty one is absent.
struct Frame : FrameHeader, LayerSet {
  Frame() = default;
  // With no images.
  explicit Frame(FrameHeader header) : FrameHeader(std::move(header)) {}

  const FrameHeader& header() const { return *this; }

  // Some layers again, of those samples alone. Empty in the plain sequence: see batches.h.
  std::array<LayerSet, 2> halves;
  std::array<LayerSet, kBatches> batches;

  // Layers that the table can't list, of one or three channels: the coverage of objects, a method's
  // intermediate images, and whatever else a file has.
  std::map<std::string, Image> extra_layers;
};

// The one-channel extra layer that holds the fraction of each pixel that an object covers.
inline std::string coverage_layer(const std::string& object) { return "coverage_" + object; }

// The other way round. Empty for any other layer.
inline std::optional<std::string> covered_object(const std::string& layer) {
  const std::string prefix = coverage_layer("");
  if (!layer.starts_with(prefix)) return {};
  return layer.substr(prefix.size());
}

}  // namespace delray
