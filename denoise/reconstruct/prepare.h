#pragma once

#include <string_view>

#include "core/error.h"
#include "grid/buffers.h"
#include "reconstruct/layer_view.h"

namespace delray {

// The layers that a method reads.
struct Needs {
  bool primal = false;
  bool primal_variance = false;
  bool gradients = false;  // with the mixed primal
  bool gradient_variances = false;
  bool features = false;  // albedo and normal; their variances count as zero if absent
  bool spp = false;
  bool halves = false;  // two independent ones, in place of the whole: see unbiased.h

  bool is_primal_alone() const { return !gradients && !features; }
};

// A frame's layers, made ready for a method; and the way back.
class Prepared {
 public:
  // Throws Error, naming `method`, if a layer is absent or of the wrong size. Values that are not
  // finite are replaced, and `notify` is told how many.
  Prepared(const LayerView& layers, const Needs& needs, std::string_view method,
           const Notify& notify);

  const Buffers& buffers() const { return buffers_; }
  // Undoes the change of exposure.
  Image radiance(const Grid& grid) const { return grid.to_image(1 / exposure_); }
  // The same, with the visible emission added.
  Image final_image(const Grid& grid) const;

 private:
  Buffers buffers_;
  Grid emission_;
  float exposure_ = 1;
};

}  // namespace delray
