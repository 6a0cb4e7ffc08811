#pragma once

// From a frame's raw layers to its final image: reconstruction, error bars and blurs.

#include <filesystem>
#include <string>
#include <vector>

#include "blur/blur.h"
#include "pipeline/options.h"
#include "reconstruct/reconstruct.h"

namespace delray {

// What a scene or a saved frame asks for, where the options are silent.
struct FinishingDefaults {
  std::string source;  // for messages
  std::string reconstruct;
  std::vector<std::string> blurs;
  std::filesystem::path folder;  // of the blurs' masks
};

// What finish_frame recorded.
FinishingDefaults finishing_of(const FrameHeader& frame, const std::string& source);

struct Finishing {
  Reconstruction reconstruction;
  std::vector<Blur> blurs;
  std::vector<std::string> blur_specs;
  std::filesystem::path folder;

  // Those that the blurs need coverage layers of.
  std::vector<std::string> objects() const;
  std::vector<std::filesystem::path> masks() const;
};

// Throws if the method or the blurs can't be had with the integrator, or would bias a reference.
Finishing plan_finishing(const RenderOptions& options, const FinishingDefaults& defaults,
                         bool reference, const Notify& notify);

// The method for a frame that is reconstructed again. Empty texts stand for the defaults.
Reconstruction method_for_saved(bool gradients, const std::string& spec, const std::string& prior);

// Throws now what would otherwise go wrong only after a frame of this shape has been traced.
void rehearse(const Finishing& finishing, const FrameHeader& shape);

// Makes frame.color, with a standard error and an estimated relMSE where that is unbiased and the
// samples are in batches. Records the seconds of reconstruct and post.
void finish_frame(Frame& frame, const Finishing& finishing, const Notify& notify);

}  // namespace delray
