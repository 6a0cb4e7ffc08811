#pragma once

// The stages that take paths one bounce further, in order. Base and offset paths run the same ones.
// `depth` counts the vertices before this one.

#include "transport/wave.h"

namespace delray::DELRAY_ISA {

// Starts the base paths whose pixel and sample are set: their streams and throughputs.
void start_paths(const View& view, const Job& job, Wave& wave, const SlotList& slots);
// Aims their rays, and drops those that the lens stops.
void aim_camera_rays(const View& view, const Job& job, Wave& wave, SlotList& slots);

// Finds the face that each ray sees.
void intersect(const View& view, Wave& wave, const SlotList& slots, Coherence coherence);
// Its second half, for a world whose contacts have marks.
void resolve_contacts(const View& view, Wave& wave, const SlotList& slots);
// Turns hits into vertices and emissions.
void find_vertices(const View& view, Wave& wave, const SlotList& slots, int depth);
// Draws a light sample and the next ray at each vertex.
void scatter(const View& view, Wave& wave, const SlotList& slots, int depth);
// Applies what lies between the scattered vertices and their light samples.
void cast_shadows(const View& view, Wave& wave, int depth);
// Adds what each vertex found to its path's radiance and guides.
void collect(const View& view, Wave& wave, const SlotList& slots);
// Sets each base path's chance of survival, or zero if it ends here.
void play_roulette(Wave& wave, const SlotList& bases, int depth);
// Moves paths onto their next rays, and drops those that have ended.
void advance(Wave& wave, SlotList& slots);

// Pairs of dimensions: the camera takes two, and each vertex four.
enum Draw { kPixelDraw, kLensDraw, kLightDraw, kDirectionDraw, kLobeDraw, kMixtureDraw };
DELRAY_INLINE Vec2<Float> draw_at(const Path<Float>& path, int depth, Draw which) {
  return draw(path.stream, 4 * depth + which);
}

// Calls body(slots, fresh) on each group of lanes. Lanes past the list's end repeat a slot and are
// not `fresh`: they compute and store the same as its first lane.
template <class Body>
DELRAY_INLINE void for_each_chunk(const SlotList& list, Body body) {
  for (int i = 0, count = list.size(); i < count; i += kLanes) {
    const Mask fresh = Mask::first(std::min(count - i, kLanes));
    body(select(fresh, Int::load(list.begin() + i), Int(list.begin()[i])), fresh);
  }
}

DELRAY_INLINE void push(SlotList& list, Mask which, Int slots) {
  const Tag<int32_t> tag;
  const size_t count =
      hn::CompressStore(slots.raw, hn::RebindMask(tag, which.raw), tag, list.data() + list.size());
  list.resize(list.size() + int(count));
}

}  // namespace delray::DELRAY_ISA
