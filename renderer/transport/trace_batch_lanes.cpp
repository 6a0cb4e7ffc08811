#include <optional>

#include "transport/shift.h"
#include "transport/stages.h"
#include "transport/trace_batch.h"

namespace delray::DELRAY_ISA {
namespace {

// Lists the bases in columns four pixels wide, so that each packet of rays is compact.
SlotList start_bases(const World& world, const Job& job, Batch& batch) {
  SlotList bases(batch.capacity);
  const Window& tile = job.tile;
  for (int sample = 0; sample < job.samples; ++sample) {
    for (int left = 0; left < tile.width; left += 4) {
      for (int y = 0; y < tile.height; ++y) {
        for (int x = left; x < std::min(left + 4, tile.width); ++x) {
          const int slot = (sample * tile.height + y) * tile.width + x;
          batch.pixel_x[slot] = tile.x + x;
          batch.pixel_y[slot] = tile.y + y;
          batch.sample[slot] = int32_t(job.first_sample + sample);
          batch.guides[slot] = {};
          batch.guides[slot].surface = kNone;
          batch.drawn_depth[slot] = kNone;
          batch.survival[slot] = 0;
          bases.push(slot);
        }
      }
    }
  }
  start_paths(world, job, batch, bases);
  aim_camera_rays(world, job, batch, bases);
  for (const int32_t slot : bases) batch.survival[slot] = 1;
  return bases;
}

}  // namespace

void trace_batch(const World& world, const Job& job, Batch& batch) {
  SlotList bases = start_bases(world, job, batch);
  std::optional<Shifter> shifter;
  if (job.gradients) shifter.emplace(world, job, batch);

  for (int depth = 0; depth == 0 || !bases.empty(); ++depth) {
    intersect(world, batch, bases, depth == 0 ? Coherence::camera : Coherence::none);
    find_vertices(world, batch, bases, depth);
    if (shifter && depth == 0) shifter->start();
    scatter(world, batch, bases, depth);
    cast_shadows(world, batch, depth);
    if (shifter) shifter->follow(depth);
    collect(world, batch, bases);
    play_roulette(batch, bases, depth);
    advance(batch, bases);
    if (shifter) shifter->settle();
  }
  if (shifter) shifter->finish();
}

}  // namespace delray::DELRAY_ISA
