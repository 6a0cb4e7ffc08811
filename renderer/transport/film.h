#pragma once

#include <array>
#include <vector>

#include "core/memory.h"
#include "frame/frame.h"
#include "transport/wave.h"

namespace delray {

// One sample's estimate for an edge between two pixels, from the path through one of them.
struct EdgeEstimate {
  Vec3f offset;  // of the other pixel
  Vec3f kept;    // of its own
};

// Running sums over a region of the picture, in double precision. Threads may add to different
// pixels at once.
class Film {
 public:
  // `coverage_layers` gives, for each surface, the layers that it counts toward.
  Film(const Window& region, bool gradients, std::vector<std::vector<int>> coverage_layers,
       int coverage_count);

  static size_t bytes_per_pixel(bool gradients) {
    return sizeof(Pixel) + (gradients ? sizeof(GradientPixel) : 0);
  }

  void add_sample(int x, int y, const Vec3f& radiance, const Guides<float>& guides);
  // Adds one sample of the edge from (x, y) to the right or down, as seen from both ends.
  void add_edge(int x, int y, Side side, const EdgeEstimate& forward, const EdgeEstimate& backward);

  // Sets the raw layers of frame.window, and returns the coverage layers. `unit` is the scene's.
  std::vector<Image> develop(int64_t spp, double unit, Frame& frame) const;

 private:
  struct Moments {
    Vec3d sum{}, squares{};

    void add(const Vec3f& value);
  };
  struct Pixel {
    Moments primal, albedo, normal;
    Vec3d emission{};
    double depth = 0;
  };
  struct GradientPixel {
    std::array<Moments, 2> differences;
    Vec3d mixed{};  // summed over the pixel's edges
  };

  size_t index(int x, int y) const { return size_t(y - region_.y) * region_.width + x - region_.x; }

  Window region_;
  ZeroedBlock memory_, gradient_memory_;
  Pixel* pixels_;
  GradientPixel* gradient_pixels_;  // null without gradients
  std::vector<std::vector<int>> coverage_layers_;
  std::vector<std::vector<uint32_t>> coverage_;
};

}  // namespace delray
