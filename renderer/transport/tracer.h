#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frame/frame.h"
#include "world/view.h"

namespace delray {

struct TraceSettings {
  bool gradients = true;
  uint64_t seed = 0;
  Window crop;                       // inside the camera's picture; empty for all of it
  std::vector<std::string> objects;  // to make "coverage_NAME" layers for
};

// Throws UsageError unless the scene has objects of these names.
void require_objects(const Scene& scene, const std::vector<std::string>& names);

// Traces samples in parallel and sums them. The sums depend on the view, the settings and which
// samples were traced, and not on threads or on how the samples were divided into calls.
class Tracer {
 public:
  Tracer(const View& view, TraceSettings settings);
  ~Tracer();

  // The memory that a tracer of this window takes.
  static double bytes(const Window& window, const TraceSettings& settings);

  // How many samples per pixel make a worthwhile call of trace: well under a second's work, or one
  // wave.
  int64_t pass_size() const;
  void trace(SampleRange range);

  // The raw layers of the samples so far, of which there must be some.
  Frame frame() const;
  int64_t rays() const;
  // Samples that came out as NaN or infinite, and were counted as black.
  int64_t bad_samples() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace delray
