#pragma once

#include <vector>

#include "shading/material.h"
#include "shading/textured.h"

namespace delray {

// What it takes to get from a material to the BSDF at one point.
template <class F>
struct Recipe {
  Textured<F> albedo;
  Textured<F> scalar;  // roughness, a sheet's thickness, or a mixture's ratio
  IntOf<F> kind, first, second;
  IntOf<F> see_through;  // whether any part lets rays pass straight on
  IntOf<F> painted;      // whether vertex colours multiply the albedo
};

// What stays the same over a surface.
template <class F>
struct Optics {
  F ior;
  IntOf<F> beckmann, refracts, interference;
  Vec3<F> eta;
  F internal_reflectance;  // of diffuse light at the inside of a coating
  Vec3<F> k;
  F mean_transmittance;  // down through a coating and up again, at normal incidence
  Vec3<F> absorption;
  IntOf<F> transmits;  // whether any part refracts, so that the two sides differ
};

// The scene's materials as records, under the same indices.
struct MaterialTable {
  MaterialTable(const std::vector<Material>& materials, const std::vector<Texture>& scene_textures);

  std::vector<Recipe<float>> recipes;
  std::vector<Optics<float>> optics;
  const Texture* textures;
};

}  // namespace delray
