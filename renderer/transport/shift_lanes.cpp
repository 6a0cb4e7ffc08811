#include "transport/reconnection.h"
#include "transport/shift.h"
#include "transport/stages.h"

namespace delray::DELRAY_ISA {
namespace {

bool contains(const Window& window, int x, int y) {
  return x >= window.x && x < window.x + window.width && y >= window.y &&
         y < window.y + window.height;
}

bool is_rough_twice(const Wave& wave, int32_t slot) {
  return (wave.paths[slot].flags & kAfterRough) != 0 && (wave.steps[slot].flags & kRoughLobe) != 0;
}

float scalar_mis_weight(float own, float other) { return mis_weight(own, other).values()[0]; }

}  // namespace

Shifter::Shifter(const View& view, const Job& job, Wave& wave)
    : view_(view),
      job_(job),
      wave_(wave),
      replaying_(wave.slots),
      connecting_(wave.slots),
      joined_(wave.capacity),
      watched_(wave.capacity) {}

void Shifter::start() {
  const bool pinhole = view_.camera.aperture_radius == 0;
  SlotList to_trace(wave_.slots), to_resolve(wave_.slots);
  for (int base = 0; base < job_.base_count(); ++base) {
    for (int side = 0; side < kSides; ++side) {
      const int32_t slot = wave_.offset_slot(base, side);
      const int x = wave_.pixel_x[base] + kSideSteps[side].x;
      const int y = wave_.pixel_y[base] + kSideSteps[side].y;
      wave_.pairings[slot - wave_.capacity] = {};
      if (!contains(job_.region, x, y)) continue;
      replaying_.push(slot);
      wave_.paths[slot] = wave_.paths[base];
      wave_.paths[slot].flags = kUnscattered;
      if (!pinhole || !contains(job_.tile, x, y)) {
        wave_.pixel_x[slot] = x;
        wave_.pixel_y[slot] = y;
        to_trace.push(slot);
        continue;
      }
      const int neighbour = base + kSideSteps[side].y * job_.tile.width + kSideSteps[side].x;
      const Vertex<float>& vertex = wave_.vertices[neighbour];
      wave_.contact_flags[slot] = wave_.contact_flags[neighbour];
      if (wave_.contact_flags[slot] != 0) {
        wave_.contacts[slot] = wave_.contacts[neighbour];
        wave_.amendments[slot] = wave_.amendments[neighbour];
      }
      if (!vertex.has_escaped() && view_.world.surfaces[vertex.surface].is_mixture != 0) {
        wave_.rays[slot] = wave_.rays[neighbour];
        wave_.hits[slot] = wave_.hits[neighbour];
        to_resolve.push(slot);
      } else {
        wave_.vertices[slot] = vertex;
        wave_.emissions[slot] = {};
      }
    }
  }
  aim_camera_rays(view_, job_, wave_, to_trace);
  if (!pinhole) {
    // The shift fails if the lens stops either ray.
    to_trace.keep_if([&](int32_t slot) { return wave_.survival[wave_.paths[slot].base] > 0; });
    replaying_ = to_trace;
  }
  intersect(view_, wave_, to_trace, Coherence::camera);
  for (const int32_t slot : to_trace) to_resolve.push(slot);
  find_vertices(view_, wave_, to_resolve, 0);
}

void Shifter::join(int32_t base) {
  const Path<float>& path = wave_.paths[base];
  wave_.junctions[base] = {.throughput = path.throughput,
                           .medium = path.medium,
                           .pdf = path.pdf,
                           .lobe_pdf = path.lobe_pdf,
                           .survival = wave_.survival[base],
                           .next_light_pdf = 0,
                           .next_direction = wave_.rays[base].direction,
                           .next_emission = {},
                           .beyond = {},
                           .banked = {}};
  wave_.junction_vertices[base] = wave_.vertices[base];
  wave_.junction_emissions[base] = wave_.emissions[base];
  wave_.junction_steps[base] = wave_.steps[base];
  joined_.push(base);
}

// Light that the ray from a junction meets has an MIS weight that depends on the way in. The first
// such light is kept unweighted. Any more behind it, seen through it, stays with the base alone.
void Shifter::set_emission_aside() {
  watched_.keep_if([&](int32_t base) {
    if (wave_.survival[base] == 0) return false;
    Emission<float>& emission = wave_.emissions[base];
    if (mean(emission.radiance) > 0) {
      Junction<float>& junction = wave_.junctions[base];
      const Path<float>& path = wave_.paths[base];
      const Vec3f arriving = path.throughput * emission.radiance;
      if (mean(junction.next_emission) > 0) {
        junction.banked += junction.throughput * wave_.junction_steps[base].weight * arriving *
                           scalar_mis_weight(path.pdf, emission.light_pdf);
      } else {
        junction.next_emission = arriving;
        junction.next_light_pdf = emission.light_pdf;
      }
      emission.radiance = {};
    }
    return (wave_.steps[base].flags & kPassLobe) != 0;
  });
}

void Shifter::follow(int depth) {
  if (depth > 0) {
    set_emission_aside();
    replaying_.keep_if([&](int32_t slot) {
      const int32_t base = wave_.paths[slot].base;
      if (wave_.survival[base] == 0) return false;
      if (!is_rough_twice(wave_, base)) return true;
      if ((wave_.paths[slot].flags & kAfterRough) == 0) {
        // A base's offsets follow each other in the list.
        if (joined_.empty() || joined_.end()[-1] != base) join(base);
        connecting_.push(slot);
      }
      return false;
    });
    advance(wave_, replaying_);
    intersect(view_, wave_, replaying_, Coherence::none);
    find_vertices(view_, wave_, replaying_, depth);
  }
  scatter(view_, wave_, replaying_, depth);
  cast_shadows(view_, wave_, depth);
  replaying_.keep_if([&](int32_t slot) { return !is_rough_twice(wave_, slot); });
  collect(view_, wave_, replaying_);
}

void Shifter::settle() {
  // Replayed paths are equally likely, so each has half the weight.
  for (const int32_t slot : replaying_) {
    const Path<float>& path = wave_.paths[slot];
    wave_.pairings[slot - wave_.capacity] = {0.5f * path.radiance,
                                             0.5f * wave_.paths[path.base].radiance};
  }
  // From its junction on, a base gathers radiance as if it began there, for all five to use.
  for (; settled_ < joined_.size(); ++settled_) {
    const int32_t base = joined_.begin()[settled_];
    Path<float>& path = wave_.paths[base];
    wave_.junctions[base].banked = std::exchange(path.radiance, {});
    if (wave_.survival[base] == 0) continue;
    path.roulette_scale *= path.throughput * wave_.survival[base];
    path.throughput = Vec3f::all(1 / wave_.survival[base]);
    watched_.push(base);
  }
}

void Shifter::finish() {
  for (const int32_t base : joined_) {
    Junction<float>& junction = wave_.junctions[base];
    const Step<float>& step = wave_.junction_steps[base];
    junction.beyond = wave_.paths[base].radiance;
    Vec3f onward = junction.beyond;
    if (mean(junction.next_emission) > 0) {
      onward += junction.next_emission * scalar_mis_weight(step.pdf, junction.next_light_pdf);
    }
    wave_.paths[base].radiance = junction.banked + junction.throughput * step.weight * onward;
  }
  reconnect(view_, wave_, connecting_);
}

}  // namespace delray::DELRAY_ISA
