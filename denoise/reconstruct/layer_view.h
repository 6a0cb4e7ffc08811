#pragma once

#include <array>

#include "frame/frame.h"

namespace delray {

// The layers of some samples, which may lie in several parts of a frame. It owns none of them.
class LayerView {
 public:
  LayerView(const LayerSet& layers, int64_t spp) : spp_(spp) {
    for (const Layer& layer : kLayerTable) take(layer.image, layers);
  }
  LayerView(const Frame& frame) : LayerView(frame, frame.spp()) {}

  // Shows that layer of `source` from now on.
  void take(LayerMember layer, const LayerSet& source) { images_[index(layer)] = &(source.*layer); }

  const Image& operator[](LayerMember layer) const { return *images_[index(layer)]; }
  int64_t spp() const { return spp_; }

 private:
  static size_t index(LayerMember layer) { return &layer_of(layer) - kLayerTable.data(); }

  std::array<const Image*, kLayerTable.size()> images_{};
  int64_t spp_;
};

}  // namespace delray
