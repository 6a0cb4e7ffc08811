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
  // A spike is halved where its squared height is this times the variance.
  float spike;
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
  // The second round starts this much further along the first one's change to the image; half as
  // much where the squared change is `overshoot_limit` times the squared brightness.
  float overshoot;
  float overshoot_limit;
  // Open Image Denoise has half the say in the last prior at this many spp.
  float oidn_spp;
  // Half of the image is blurred by a fraction of a pixel when spp^1.5 is this; half as much where
  // the squared change would be `aliasing_limit` times the variance.
  float aliasing;
  float aliasing_limit;
};

inline constexpr Tuning kTuning = {.noise = {.edge_own = 0.46f,
                                             .edge_near = 1,
                                             .edge_typical = 0.25f,
                                             .edge_primal = 0.0014f,
                                             .value_own = 0.23f,
                                             .value_near = 0.024f,
                                             .value_typical = 1.1f,
                                             .unseen = 0.015f,
                                             .spike = 6},
                                   .rounds = {{{{.reach = 41,
                                                 .dark_albedo = 0.15f,
                                                 .distance = 0.00022f,
                                                 .color = 0.14f,
                                                 .albedo = 11,
                                                 .normal = 2.9f,
                                                 .own_noise = 2,
                                                 .color_floor = 0.064f,
                                                 .ridge_position = 72,
                                                 .ridge_noise = 0.019f},
                                                {.noise = 0.0062f,
                                                 .dissent = 12,
                                                 .slope = 0.025f,
                                                 .misfit = 0.023f,
                                                 .contradiction = 6.4f,
                                                 .spread = 2.8f,
                                                 .value_edges = 290,
                                                 .value_noise = 120,
                                                 .value_misfit = 5.3f}},
                                               {{.reach = 5,
                                                 .dark_albedo = 0.95f,
                                                 .distance = 0.65f,
                                                 .color = 1.7f,
                                                 .albedo = 0.0024f,
                                                 .normal = 0.63f,
                                                 .own_noise = 39,
                                                 .color_floor = 1.1e-05f,
                                                 .ridge_position = 0.032f,
                                                 .ridge_noise = 0.22f},
                                                {.noise = 0.00029f,
                                                 .dissent = 4.2f,
                                                 .slope = 0.0013f,
                                                 .misfit = 0.00033f,
                                                 .contradiction = 0.003f,
                                                 .spread = 2.4f,
                                                 .value_edges = 340,
                                                 .value_noise = 0.16f,
                                                 .value_misfit = 4}}}},
                                   .overshoot = 0.55f,
                                   .overshoot_limit = 0.05f,
                                   .oidn_spp = 8,
                                   .aliasing = 0.4f,
                                   .aliasing_limit = 18};

}  // namespace delray
