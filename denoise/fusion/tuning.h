#pragma once

// Fusion's constants. They minimise relMSE at 4, 24 and 160 spp on views of cornell-box, staircase2
// and two of the example scenes, and hold at the standard exposure.

#include <array>

namespace delray {

// A measurement's variance is a weighted sum of these.
struct NoiseTuning {
  float edge_own;      // its sample variance
  float edge_near;     // the mean of those nearby
  float edge_typical;  // a mean of them that resists outliers
  float edge_primal;   // the variance of its pixel
  float value_own;
  float value_near;
  float value_typical;
  float unseen;  // the squared brightness, over spp^2
};

struct RegressionTuning {
  float reach;        // the window's squared radius
  float dark_albedo;  // added to the albedo before dividing by it
  // How fast a pixel's weight falls with its squared difference from the centre, in:
  float distance;
  float color;  // over the variance
  float albedo;
  float normal;
  // That variance is the pixel's, plus the centre's and the squared brightness times these:
  float own_noise;
  float color_floor;
  // Slopes are held back, along the image by its noise and along a feature by the feature's noise.
  float ridge_position;
  float ridge_noise;
};

// The variance of the error in a prior's gradient is a weighted sum of these.
struct TrustTuning {
  float noise;          // the variance of what it was made from
  float dissent;        // the variance among the fits
  float slope;          // the squared gradient, over spp
  float misfit;         // the squared difference from the measured image's gradient
  float contradiction;  // the same, where noise can't explain it
  float spread;         // the sigma over which those two are averaged
  // And that of the error in its colour, of these.
  float value_edges;  // the above
  float value_noise;
  float value_misfit;
};

struct RoundTuning {
  RegressionTuning regression;
  TrustTuning trust;
};

struct Tuning {
  NoiseTuning noise;
  std::array<RoundTuning, 2> rounds;
  // The second round starts from the first one's change to the image, times this.
  float overshoot;
  // Open Image Denoise has half the say in the last prior at this many spp.
  float oidn_spp;
  // Half of the image is blurred by a fraction of a pixel when spp^1.5 is this.
  float aliasing;
};

inline constexpr Tuning kTuning = {.noise = {.edge_own = 0.42f,
                                             .edge_near = 0.88f,
                                             .edge_typical = 0.25f,
                                             .edge_primal = 0.0014f,
                                             .value_own = 0.17f,
                                             .value_near = 0.019f,
                                             .value_typical = 1,
                                             .unseen = 0.017f},
                                   .rounds = {{{{.reach = 41,
                                                 .dark_albedo = 0.17f,
                                                 .distance = 0.00025f,
                                                 .color = 0.12f,
                                                 .albedo = 12,
                                                 .normal = 2.8f,
                                                 .own_noise = 1.8f,
                                                 .color_floor = 0.063f,
                                                 .ridge_position = 73,
                                                 .ridge_noise = 0.039f},
                                                {.noise = 0.0071f,
                                                 .dissent = 11,
                                                 .slope = 0.032f,
                                                 .misfit = 0.022f,
                                                 .contradiction = 6.3f,
                                                 .spread = 2.9f,
                                                 .value_edges = 310,
                                                 .value_noise = 120,
                                                 .value_misfit = 6.2f}},
                                               {{.reach = 5,
                                                 .dark_albedo = 0.95f,
                                                 .distance = 0.62f,
                                                 .color = 0.93f,
                                                 .albedo = 0.0024f,
                                                 .normal = 0.72f,
                                                 .own_noise = 25,
                                                 .color_floor = 1.1e-05f,
                                                 .ridge_position = 0.031f,
                                                 .ridge_noise = 0.12f},
                                                {.noise = 0.0003f,
                                                 .dissent = 4.7f,
                                                 .slope = 0.0014f,
                                                 .misfit = 0.00035f,
                                                 .contradiction = 0.0033f,
                                                 .spread = 2.6f,
                                                 .value_edges = 320,
                                                 .value_noise = 0.16f,
                                                 .value_misfit = 4}}}},
                                   .overshoot = 1.6f,
                                   .oidn_spp = 8,
                                   .aliasing = 0.55f};

}  // namespace delray
