#include "transport/reconnection.h"
#include "transport/shift.h"
#include "transport/stages.h"

namespace delray::DELRAY_ISA {
namespace {

bool contains(const Window& window, int x, int y) {
  return x >= window.x && x < window.x + window.width && y >= window.y &&
         y < window.y + window.height;
}

bool is_rough_twice(const Batch& batch, int32_t slot) {
  return (batch.paths[slot].flags & kAfterRough) != 0 &&
         (batch.steps[slot].flags & kRoughLobe) != 0;
}

float scalar_mis_weight(float own, float other) { return mis_weight(own, other).values()[0]; }

}  // namespace

Shifter::Shifter(const World& world, const Job& job, Batch& batch)
    : world_(world),
      job_(job),
      batch_(batch),
      replaying_(batch.slots),
      connecting_(batch.slots),
      joined_(batch.capacity),
      watched_(batch.capacity) {}

void Shifter::start() {
  const bool pinhole = world_.scene.camera.aperture_radius == 0;
  SlotList to_trace(batch_.slots), to_resolve(batch_.slots);
  for (int base = 0; base < job_.base_count(); ++base) {
    for (int side = 0; side < kSides; ++side) {
      const int32_t slot = batch_.offset_slot(base, side);
      const int x = batch_.pixel_x[base] + kSideSteps[side].x;
      const int y = batch_.pixel_y[base] + kSideSteps[side].y;
      batch_.shares[slot - batch_.capacity] = {};
      if (!contains(job_.region, x, y)) continue;
      replaying_.push(slot);
      batch_.paths[slot] = batch_.paths[base];
      batch_.paths[slot].flags = kUnscattered;
      if (!pinhole || !contains(job_.tile, x, y)) {
        batch_.pixel_x[slot] = x;
        batch_.pixel_y[slot] = y;
        to_trace.push(slot);
        continue;
      }
      const int neighbour = base + kSideSteps[side].y * job_.tile.width + kSideSteps[side].x;
      const Vertex<float>& vertex = batch_.vertices[neighbour];
      batch_.contact_flags[slot] = batch_.contact_flags[neighbour];
      if (batch_.contact_flags[slot] != 0) {
        batch_.contacts[slot] = batch_.contacts[neighbour];
        batch_.amendments[slot] = batch_.amendments[neighbour];
      }
      if (vertex.surface != kNone && world_.finishes[vertex.surface].is_mixture != 0) {
        batch_.rays[slot] = batch_.rays[neighbour];
        batch_.hits[slot] = batch_.hits[neighbour];
        to_resolve.push(slot);
      } else {
        batch_.vertices[slot] = vertex;
        batch_.emissions[slot] = {};
      }
    }
  }
  aim_camera_rays(world_, job_, batch_, to_trace);
  if (!pinhole) {
    // The shift fails if the lens stops either ray.
    to_trace.keep_if([&](int32_t slot) { return batch_.survival[batch_.paths[slot].base] > 0; });
    replaying_ = to_trace;
  }
  intersect(world_, batch_, to_trace, Coherence::camera);
  for (const int32_t slot : to_trace) to_resolve.push(slot);
  find_vertices(world_, batch_, to_resolve, 0);
}

void Shifter::join(int32_t base) {
  const Path<float>& path = batch_.paths[base];
  batch_.junctions[base] = {.throughput = path.throughput,
                            .medium = path.medium,
                            .pdf = path.pdf,
                            .lobe_pdf = path.lobe_pdf,
                            .survival = batch_.survival[base],
                            .next_light_pdf = 0,
                            .next_direction = batch_.rays[base].direction,
                            .next_emission = {},
                            .beyond = {},
                            .banked = {}};
  batch_.junction_vertices[base] = batch_.vertices[base];
  batch_.junction_emissions[base] = batch_.emissions[base];
  batch_.junction_steps[base] = batch_.steps[base];
  joined_.push(base);
}

// Light that the ray from a junction meets has an MIS weight that depends on the way in. The first
// such light is kept unweighted. Any more behind it, seen through it, stays with the base alone.
void Shifter::set_emission_aside() {
  watched_.keep_if([&](int32_t base) {
    if (batch_.survival[base] == 0) return false;
    Emission<float>& emission = batch_.emissions[base];
    if (mean(emission.radiance) > 0) {
      Junction<float>& junction = batch_.junctions[base];
      const Path<float>& path = batch_.paths[base];
      const Vec3f arriving = path.throughput * emission.radiance;
      if (mean(junction.next_emission) > 0) {
        junction.banked += junction.throughput * batch_.junction_steps[base].weight * arriving *
                           scalar_mis_weight(path.pdf, emission.light_pdf);
      } else {
        junction.next_emission = arriving;
        junction.next_light_pdf = emission.light_pdf;
      }
      emission.radiance = {};
    }
    return (batch_.steps[base].flags & kPassLobe) != 0;
  });
}

void Shifter::follow(int depth) {
  if (depth > 0) {
    set_emission_aside();
    replaying_.keep_if([&](int32_t slot) {
      const int32_t base = batch_.paths[slot].base;
      if (batch_.survival[base] == 0) return false;
      if (!is_rough_twice(batch_, base)) return true;
      if ((batch_.paths[slot].flags & kAfterRough) == 0) {
        // A base's offsets follow each other in the list.
        if (joined_.empty() || joined_.end()[-1] != base) join(base);
        connecting_.push(slot);
      }
      return false;
    });
    advance(batch_, replaying_);
    intersect(world_, batch_, replaying_, Coherence::none);
    find_vertices(world_, batch_, replaying_, depth);
  }
  scatter(world_, batch_, replaying_, depth);
  cast_shadows(world_, batch_, depth);
  replaying_.keep_if([&](int32_t slot) { return !is_rough_twice(batch_, slot); });
  collect(world_, batch_, replaying_);
}

void Shifter::settle() {
  // Replayed paths are equally likely, so each has half the weight.
  for (const int32_t slot : replaying_) {
    const Path<float>& path = batch_.paths[slot];
    batch_.shares[slot - batch_.capacity] = {0.5f * path.radiance,
                                             0.5f * batch_.paths[path.base].radiance};
  }
  // From its junction on, a base gathers radiance as if it began there, for all five to use.
  for (; settled_ < joined_.size(); ++settled_) {
    const int32_t base = joined_.begin()[settled_];
    Path<float>& path = batch_.paths[base];
    batch_.junctions[base].banked = std::exchange(path.radiance, {});
    if (batch_.survival[base] == 0) continue;
    path.worth *= path.throughput * batch_.survival[base];
    path.throughput = Vec3f::all(1 / batch_.survival[base]);
    watched_.push(base);
  }
}

void Shifter::finish() {
  for (const int32_t base : joined_) {
    Junction<float>& junction = batch_.junctions[base];
    const Step<float>& step = batch_.junction_steps[base];
    junction.beyond = batch_.paths[base].radiance;
    Vec3f onward = junction.beyond;
    if (mean(junction.next_emission) > 0) {
      onward += junction.next_emission * scalar_mis_weight(step.pdf, junction.next_light_pdf);
    }
    batch_.paths[base].radiance = junction.banked + junction.throughput * step.weight * onward;
  }
  reconnect(world_, batch_, connecting_);
}

}  // namespace delray::DELRAY_ISA
