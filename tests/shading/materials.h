#pragma once

#include <string>
#include <vector>

namespace delray::test {

// One of each kind, as scenes write them. All but the deltas have a density to test.
inline std::vector<std::string> spread_materials() {
  return {
      R"({"type": "lambert", "albedo": [0.8, 0.6, 0.4]})",
      R"({"type": "oren_nayar", "albedo": 0.7, "roughness": 0.6})",
      R"({"type": "rough_conductor", "material": "Au", "distribution": "ggx", "roughness": 0.3})",
      R"({"type": "rough_conductor", "material": "Al", "distribution": "ggx", "roughness": 0.06})",
      R"({"type": "rough_conductor", "distribution": "beckmann", "roughness": 0.3})",
      R"({"type": "rough_dielectric", "distribution": "ggx", "roughness": 0.35})",
      R"({"type": "rough_dielectric", "distribution": "beckmann", "roughness": 0.4, "ior": 1.8})",
      R"({"type": "rough_dielectric", "roughness": 0.3, "enable_refraction": false})",
      R"({"type": "plastic", "albedo": [0.7, 0.3, 0.2], "sigma_a": [0.1, 0.2, 0.3]})",
      R"({"type": "rough_plastic", "albedo": 0.3, "distribution": "ggx", "roughness": 0.2})",
      R"({"type": "rough_plastic", "albedo": 0.2, "distribution": "beckmann", "roughness": 0.06})",
      R"({"type": "smooth_coat", "sigma_a": [0.1, 0.3, 0.5],
          "substrate": {"type": "rough_conductor", "distribution": "ggx", "roughness": 0.2}})",
      R"({"type": "smooth_coat", "substrate": {"type": "lambert", "albedo": 0.8}})",
      R"({"type": "mixed", "ratio": 0.4, "bsdf0": {"type": "lambert", "albedo": 0.8},
          "bsdf1": {"type": "rough_conductor", "distribution": "ggx", "roughness": 0.25}})",
      R"({"type": "transparency", "alpha": 0.6, "base": {"type": "lambert", "albedo": 0.8}})",
  };
}

inline std::vector<std::string> delta_materials() {
  return {
      R"({"type": "mirror", "albedo": 0.9})",
      R"({"type": "conductor", "material": "Cu"})",
      R"({"type": "dielectric", "ior": 1.5})",
      R"({"type": "thinsheet", "ior": 2, "sigma_a": [0.1, 0.5, 1]})",
      R"({"type": "forward"})",
      R"({"type": "null"})",
  };
}

}  // namespace delray::test
