#pragma once

#include <vector>

#include "shading/material.h"
#include "shading/textured.h"

namespace delray {

// What it takes to get from a material to the BSDF at one point.
template <class F>
struct Composition {
  Textured<F> albedo;
  Textured<F> scalar;  // roughness, a sheet's thickness, or a mixture's ratio
  IntOf<F> kind, first, second;
  IntOf<F> see_through;  // whether any part lets rays pass straight on
  IntOf<F> painted;      // whether vertex colours multiply the albedo
};

// What stays the same over a surface, and several models need.
template <class F>
struct Optics {
  F ior;
  IntOf<F> beckmann, refracts;
  IntOf<F> transmits;  // whether any part refracts, so that the two sides differ
  Vec3<F> absorption;
  F mean_transmittance;  // down through a coating and up again, at normal incidence
};

// The scene's materials as records, under the same indices.
struct MaterialTable {
  MaterialTable(const std::vector<Material>& materials, const std::vector<Texture>& scene_textures);

  std::vector<Composition<float>> compositions;
  std::vector<Optics<float>> optics;
  std::vector<ModelParameters> parameters;
  const Texture* textures;
};

}  // namespace delray
