#pragma once

#include <memory>
#include <span>
#include <vector>

#include "scene/scene.h"

namespace delray {

template <class F>
struct Ray {
  Vec3<F> origin;
  F length;
  Vec3<F> direction;  // of unit length
};

// Primitives are numbered triangles first, then spheres, then disks.
template <class F>
struct Hit {
  IntOf<F> primitive;  // none for a miss
  F distance;
  F u, v;             // weights of a triangle's second and third corners
  IntOf<F> instance;  // or none
};

// A surface on a ray's way.
template <class F>
struct Crossing {
  IntOf<F> slot;
  Hit<F> hit;
};

// How alike the rays that follow each other are. It affects only speed.
enum class Coherence { camera, none };

// Finds what rays hit. Each query takes the rays at the given slots of an array.
class Accelerator {
 public:
  // The scene must outlive this, unchanged. `see_through` has a flag for each surface.
  Accelerator(const Scene& scene, const std::vector<bool>& see_through);
  // The same, but it tries triangle_pairs.h from that many triangles on.
  Accelerator(const Scene& scene, const std::vector<bool>& see_through, size_t least_paired);
  ~Accelerator();

  void intersect(std::span<const int32_t> slots, const Ray<float>* rays, Coherence coherence,
                 Hit<float>* hits) const;

  // Sets blocked[slot] to whether something opaque is in the way, and lists in `crossings` what the
  // other rays pass through, by slot and then by distance.
  void find_blockers(std::span<const int32_t> slots, const Ray<float>* rays, uint8_t* blocked,
                     std::vector<Crossing<float>>& crossings) const;

  // Lists all that the rays pass through, opaque or not, in the same order.
  void find_all(std::span<const int32_t> slots, const Ray<float>* rays,
                std::vector<Crossing<float>>& crossings) const;
  // The same, but for the primitive that `known` has at each ray's slot.
  void find_others(std::span<const int32_t> slots, const Ray<float>* rays,
                   const Crossing<float>* known, std::vector<Crossing<float>>& crossings) const;

 private:
  struct Embree;
  const Scene& scene_;
  std::unique_ptr<Embree> embree_;
};

}  // namespace delray
