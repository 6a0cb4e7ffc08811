#pragma once

// Tracing on other machines. The render still checks, saves, reconstructs and writes.

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/accumulator.h"

namespace delray {

// Samples for a farm to trace. It returns once it has delivered them all, or soon after `proceed`
// has said no, having delivered what it has.
struct Order {
  const Scene& scene;
  const Shot& shot;
  const Sampling& sampling;
  std::vector<SampleRange> ranges;

  // To be asked several times a second, with the samples that are traced but not yet delivered.
  std::function<bool(int64_t waiting)> proceed;
  // Whether a checkpoint or a preview is waiting for a delivery.
  std::function<bool()> wants_delivery;
  std::function<void(std::vector<Frame>)> deliver;
};

// Bytes for another process that runs the same build. A scene is packed as it was loaded, with
// its meshes and textures, so the other machine needs none of its files.
std::string pack_scene(const Scene& scene, const Shot& shot);
std::string pack_sampling(const Sampling& sampling);
std::string pack_frame(const Frame& frame);
Frame unpack_frame(std::string_view bytes);

// The other end of pack_scene. Several threads may trace at once.
class PackedScene {
 public:
  explicit PackedScene(std::string bytes) : bytes_(std::move(bytes)) {}

  const std::string& bytes() const { return bytes_; }
  Frame trace(std::string_view packed_sampling, SampleRange range);

 private:
  std::string bytes_;
  std::once_flag unpacked_;
  std::optional<View> view_;
};

}  // namespace delray
