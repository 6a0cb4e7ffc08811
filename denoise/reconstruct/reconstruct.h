#pragma once

// From a frame's raw layers to its final image.

#include <string>
#include <string_view>

#include "core/error.h"
#include "filtering/filtered.h"
#include "frame/frame.h"
#include "fusion/fused.h"

namespace delray {

struct Reconstruction {
  std::string method = "none";
  // The method and the settings that were given, in the form that parse_reconstruction reads.
  std::string spec = "none";

  float alpha = 0.2f;
  FilterSettings filter;
  FusionSettings fusion;
  bool intermediates = false;
};

// Reads "METHOD" or "METHOD:KEY=VALUE,KEY=VALUE". Throws UsageError.
Reconstruction parse_reconstruction(std::string_view spec);
// As if ",KEY=VALUE" had ended the spec.
void change_setting(Reconstruction& reconstruction, std::string_view key, std::string_view value);

bool needs_gradients(const Reconstruction& reconstruction);
// Whether the frame's samples must be in batches.
bool needs_halves(const Reconstruction& reconstruction);
// Whether Open Image Denoise is run. It has a say only in the last round of `fused`.
bool uses_oidn(const Reconstruction& reconstruction);
// The methods and their settings, one to a line.
std::string reconstruction_help();
// The best method for a frame with or without gradients.
std::string default_reconstruction(bool gradients = true);
// The method that makes a reference of such a frame.
std::string reference_reconstruction(bool gradients);
// Whether it is that method, whose result has error bars if the samples are in batches.
bool has_error_bars(const Reconstruction& reconstruction, bool gradients);
// The memory that `reconstruct` takes beside the frame.
double reconstruction_bytes(const Window& window, const Reconstruction& reconstruction);
bool is_biased(const Reconstruction& reconstruction);
// Whether the frame's header tells of a biased method or of a blur.
bool is_biased(const FrameHeader& frame);

// Sets frame.color and frame.reconstruction, and replaces the extra layers named
// "stage_*". The raw layers stay as they are. Throws Error if the method needs one that is absent.
void reconstruct(Frame& frame, const Reconstruction& reconstruction, const Notify& notify);

}  // namespace delray
