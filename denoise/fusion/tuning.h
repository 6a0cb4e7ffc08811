#pragma once

// Fusion's constants. They minimise relMSE at 4, 24 and 160 spp on views of cornell-box, staircase2
// and two of the example scenes, and hold at the standard exposure. tools/fit reads and rewrites
// kTuning, so every member is a float that is named there.

#include <array>

namespace delray {

// A measurement's variance is a weighted sum of these.
struct NoiseTuning {
  float edge_own;      // its sample variance
  float edge_near;     // the mean of those nearby
  float edge_typical;  // a mean of them that resists outliers
  float edge_primal;   // the variance of its pixel
  float edge_failure;  // the first three again, if the shifts fail
  float value_own;
  float value_near;
  float value_typical;
  float value_failure;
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
  float patch;  // likewise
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
};

inline constexpr Tuning kTuning = {.noise = {.edge_own = 0.32f,
                                             .edge_near = 1,
                                             .edge_typical = 0.64f,
                                             .edge_primal = 0.0017f,
                                             .edge_failure = 1.3f,
                                             .value_own = 0.14f,
                                             .value_near = 0.022f,
                                             .value_typical = 0.95f,
                                             .value_failure = 0.69f,
                                             .unseen = 0.021f,
                                             .spike = 6},
                                   .rounds = {{{{.reach = 64,
                                                 .dark_albedo = 0.14f,
                                                 .distance = 0,
                                                 .color = 0.15f,
                                                 .patch = 0.13f,
                                                 .albedo = 8.7f,
                                                 .normal = 2.4f,
                                                 .own_noise = 2.2f,
                                                 .color_floor = 0.0083f,
                                                 .ridge_position = 14,
                                                 .ridge_noise = 0.0051f},
                                                {.noise = 0.0035f,
                                                 .dissent = 9.3f,
                                                 .slope = 0.024f,
                                                 .misfit = 0.015f,
                                                 .contradiction = 23,
                                                 .spread = 2.2f,
                                                 .value_edges = 83,
                                                 .value_noise = 200,
                                                 .value_misfit = 13}},
                                               {{.reach = 5,
                                                 .dark_albedo = 2,
                                                 .distance = 0.17f,
                                                 .color = 0.038f,
                                                 .patch = 2.3f,
                                                 .albedo = 0,
                                                 .normal = 4.1f,
                                                 .own_noise = 4.2f,
                                                 .color_floor = 0,
                                                 .ridge_position = 0.0053f,
                                                 .ridge_noise = 0.55f},
                                                {.noise = 0.00025f,
                                                 .dissent = 5.1f,
                                                 .slope = 0.0012f,
                                                 .misfit = 0.00032f,
                                                 .contradiction = 0.0032f,
                                                 .spread = 1.9f,
                                                 .value_edges = 2400,
                                                 .value_noise = 0.16f,
                                                 .value_misfit = 4}}}},
                                   .overshoot = 0.37f,
                                   .overshoot_limit = 0.05f,
                                   .oidn_spp = 8};

}  // namespace delray
