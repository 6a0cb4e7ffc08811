#pragma once

// The state of a wave of paths: a tile of pixels times a few sample indices.
//
// Each path owns one slot in every array. Base paths come first; then come the offset paths, four
// to a base. Records never move: a stage works through a list of the slots that it concerns.

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "image/image.h"
#include "shading/bsdfs/model.h"
#include "shading/sampler.h"
#include "world/neighbours.h"
#include "world/view.h"

namespace delray {

enum PathFlag {
  kUnscattered = 1,  // it has run straight from the camera so far
  kWantsGuides = 2,
  kAfterRough = 4,  // it left its last vertex by a rough lobe
};

template <class F>
struct Path {
  Vec3<F> throughput;
  IntOf<F> medium;
  Vec3<F> radiance;
  IntOf<F> flags;
  Vec3<F> roulette_scale;  // roulette goes by the throughput times this
  F pdf;                   // of the last scattering, over all lobes; infinite after a delta lobe
  Stream<F> stream;
  F lobe_pdf;     // of the last scattering, over the rough lobes or the sharp ones
  IntOf<F> base;  // the slot of its base path
};

// The surface of a vertex whose ray has left the scene. Its BSDF is null.
inline constexpr int kEscaped = -1;

// Where a ray has ended.
template <class F>
struct Vertex {
  Vec3<F> position;
  F error;
  Vec3<F> geometric_normal;
  F distance;
  Vec3<F> normal;  // for shading; on a two-sided surface it faces wo
  IntOf<F> surface;
  Vec3<F> wo;
  IntOf<F> folds;                      // see Fold; may_leave has the rule for any other surface
  IntOf<F> front_medium, back_medium;  // by the geometric normal; may be kSameMedium
  Bsdf<F> bsdf;

  auto has_escaped() const { return surface == kEscaped; }
};

enum ContactFlag {
  kHasSides = 1,   // the path's contact says which solids it is in; or else those round the camera
  kAmended = 2,    // its vertex has an amendment
  kHasLayers = 4,  // more faces lie beneath its vertex
};

// Where a path last met a solid, or several faces at once.
struct Contact {
  Sides sides;
  Vec3f toward_near;
  int32_t layer_count, next_layer;
  std::array<Face, 4> layers;
};

// What the other faces and solids at a hit change about its vertex.
template <class F>
struct Amendment {
  F error;
  IntOf<F> front_medium, back_medium;
  F ior_scale;
  Vec3<F> glass_tint;
  IntOf<F> is_matched;   // both sides have one index, so there is no boundary to be rough
  IntOf<F> only_shines;  // it is a light that lies on another face
};

// The light that a vertex sends back along the ray.
template <class F>
struct Emission {
  Vec3<F> radiance;
  F light_pdf;       // with which light sampling would have found it
  IntOf<F> emitter;  // none for the environment
};

// The chance events of one vertex, which a base path and its offsets have in common.
template <class F>
struct Draws {
  LightDraw<F> light;
  Vec2<F> direction;
  F lobe, roulette;
};

// What a path made of them.
template <class F>
struct Step {
  LightSample<F> light;  // with shadows and absorption applied
  Vec3<F> response;      // the BSDF toward that light, times the MIS weight
  IntOf<F> light_medium;
  Vec3<F> weight;  // this and the rest are of the BSDF sample
  IntOf<F> flags;
  F pdf, lobe_pdf, rough_probability;
  IntOf<F> medium;
};

template <class F>
struct Guides {
  Vec3<F> albedo;
  F depth;
  Vec3<F> normal;
  IntOf<F> surface;  // the first that the camera doesn't see straight through
  Vec3<F> emission;
};

// What a base path and one of its offsets say of the edge between their pixels, with their MIS
// weights applied. Where the shift fails both are zero, and the base keeps all of its weight.
template <class F>
struct Pairing {
  Vec3<F> offset;   // the offset path's radiance
  Vec3<F> covered;  // the part of the base's radiance that the neighbour accounts for
};

// The order of a base's offsets.
enum Side { kRight, kDown, kLeft, kUp, kSides };
inline constexpr std::array<Vec2<int>, kSides> kSideSteps = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

// A base path from the vertex where its offsets join it, as they need to know it.
template <class F>
struct Junction {
  Vec3<F> throughput;  // on arrival
  IntOf<F> medium;
  F pdf, lobe_pdf, survival;  // of the segment that arrived
  F next_light_pdf;
  Vec3<F> next_direction;
  // Radiance from that direction: of the first light met, whose MIS weight is left out because it
  // differs for each offset, and of all the rest.
  Vec3<F> next_emission, beyond;
  Vec3<F> banked;  // the base's radiance that doesn't come from that direction
};

class SlotList {
 public:
  // Lanes may read and write past the end.
  explicit SlotList(int capacity) : slots_(capacity + 16) {}

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int32_t* data() { return slots_.data(); }
  const int32_t* begin() const { return slots_.data(); }
  const int32_t* end() const { return slots_.data() + size_; }
  std::span<const int32_t> span() const { return {begin(), end()}; }

  void resize(int size) { size_ = size; }
  void clear() { size_ = 0; }
  void push(int32_t slot) { slots_[size_++] = slot; }
  // Without a branch.
  void push_if(bool wanted, int32_t slot) {
    slots_[size_] = slot;
    size_ += int(wanted);
  }
  template <class Predicate>
  void keep_if(Predicate keep) {
    const int count = std::exchange(size_, 0);
    for (int i = 0; i < count; ++i) push_if(keep(slots_[i]), slots_[i]);
  }

 private:
  std::vector<int32_t> slots_;
  int size_ = 0;
};

// What to trace. Base slots run along rows, then down the tile, then through the samples.
struct Job {
  Window tile;
  Window region;  // offsets go only to pixels inside this
  int64_t first_sample = 0;
  int samples = 0;
  uint64_t seed = 0;
  bool gradients = false;

  int base_count() const { return tile.width * tile.height * samples; }
};

struct Wave {
  Wave(int most_bases, bool gradients)
      : capacity(most_bases), slots(gradients ? (1 + kSides) * capacity : capacity) {}

  int offset_slot(int base, int side) const { return capacity + kSides * base + side; }

  int capacity, slots;
  int64_t rays_traced = 0;
  const SkyGuide* sky_guide = nullptr;  // for its samples

  // By slot.
  std::vector<Path<float>> paths{size_t(slots)};
  std::vector<Ray<float>> rays{size_t(slots)}, shadow_rays{size_t(slots)};
  std::vector<Hit<float>> hits{size_t(slots)};
  std::vector<Vertex<float>> vertices{size_t(slots)};
  std::vector<int32_t> contact_flags = std::vector<int32_t>(slots);
  std::vector<Contact> contacts;  // these two are sized by the first wave that needs them
  std::vector<Amendment<float>> amendments;
  std::vector<Emission<float>> emissions{size_t(slots)};
  std::vector<Step<float>> steps{size_t(slots)};
  std::vector<Receiver<float>> origins{size_t(slots)};  // of the last scattering
  std::vector<uint8_t> blocked = std::vector<uint8_t>(slots);
  std::vector<int32_t> pixel_x = std::vector<int32_t>(slots), pixel_y = pixel_x, sample = pixel_x;

  // By base slot.
  std::vector<Guides<float>> guides{size_t(capacity)};
  std::vector<Draws<float>> draws{size_t(capacity)};
  std::vector<int32_t> drawn_depth = std::vector<int32_t>(capacity);
  // The chance with which it passed its last roulette; 0 if it has ended.
  std::vector<float> survival = std::vector<float>(capacity);
  std::vector<Junction<float>> junctions{size_t(capacity)};
  std::vector<Vertex<float>> junction_vertices{size_t(capacity)};
  std::vector<Emission<float>> junction_emissions{size_t(capacity)};
  std::vector<Step<float>> junction_steps{size_t(capacity)};

  // By offset slot, less `capacity`.
  std::vector<Pairing<float>> pairings{size_t(slots - capacity)};
  std::vector<Pairing<float>> pending_pairings{size_t(slots - capacity)};

  // Lists that a stage makes for itself, kept here so that none is allocated anew.
  SlotList unstopped{slots};                                                  // aim_camera_rays
  SlotList arrived{slots}, escaped{slots};                                    // find_vertices
  SlotList immersed{slots}, kinds{slots}, scattering{slots}, undrawn{slots};  // scatter
  SlotList shadowed{slots};  // from scatter to cast_shadows
  Crossings crossings;
  NeighbourSearch neighbours;
};

}  // namespace delray
