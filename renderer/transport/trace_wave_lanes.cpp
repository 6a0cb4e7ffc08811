#include <optional>

#include "transport/shift.h"
#include "transport/stages.h"
#include "transport/trace_wave.h"

namespace delray::DELRAY_ISA {
namespace {

// Lists the bases in columns four pixels wide, so that each packet of rays is compact.
SlotList start_bases(const View& view, const Job& job, Wave& wave) {
  SlotList bases(wave.capacity);
  const Window& tile = job.tile;
  for (int sample = 0; sample < job.samples; ++sample) {
    for (int left = 0; left < tile.width; left += 4) {
      for (int y = 0; y < tile.height; ++y) {
        for (int x = left; x < std::min(left + 4, tile.width); ++x) {
          const int slot = (sample * tile.height + y) * tile.width + x;
          wave.pixel_x[slot] = tile.x + x;
          wave.pixel_y[slot] = tile.y + y;
          wave.sample[slot] = int32_t(job.first_sample + sample);
          wave.guides[slot] = {};
          wave.guides[slot].surface = kNone;
          wave.drawn_depth[slot] = kNone;
          wave.survival[slot] = 0;
          bases.push(slot);
        }
      }
    }
  }
  start_paths(view, job, wave, bases);
  aim_camera_rays(view, job, wave, bases);
  for (const int32_t slot : bases) wave.survival[slot] = 1;
  return bases;
}

}  // namespace

void trace_wave(const View& view, const Job& job, Wave& wave) {
  SlotList bases = start_bases(view, job, wave);
  std::optional<Shifter> shifter;
  if (job.gradients) shifter.emplace(view, job, wave);

  for (int depth = 0; depth == 0 || !bases.empty(); ++depth) {
    intersect(view, wave, bases, depth == 0 ? Coherence::camera : Coherence::none);
    find_vertices(view, wave, bases, depth);
    if (shifter && depth == 0) shifter->start();
    scatter(view, wave, bases, depth);
    cast_shadows(view, wave, depth);
    if (shifter) shifter->follow(depth);
    collect(view, wave, bases);
    play_roulette(wave, bases, depth);
    advance(wave, bases);
    if (shifter) shifter->settle();
  }
  if (shifter) shifter->finish();
}

}  // namespace delray::DELRAY_ISA
