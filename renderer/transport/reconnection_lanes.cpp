#include "shading/error_bounds.h"
#include "transport/reconnection.h"
#include "transport/stages.h"
#include "transport/vertex.h"

namespace delray::DELRAY_ISA {
namespace {

// Adds one term of the path's radiance by the balance heuristic. `ratio` is the offset's density
// times the Jacobian, over the base's density.
DELRAY_INLINE void add_term(Pairing<Float>& pairing, Mask valid, Float ratio, const Color& base,
                            const Color& offset) {
  valid &= (ratio > 0.0f) & is_finite(ratio);
  const Float weight = 1.0f / (1.0f + ratio);
  pairing.offset += only(valid, offset * weight);
  pairing.covered += only(valid, base * (ratio * weight));
}

// The offset as it arrives at the junction.
struct Arriving {
  Mask valid;
  Color throughput;  // over the base's density
  Float ratio;
  Float pdf;  // over all lobes
};

void add_emission(const View& view, const Wave& wave, Int base, const Vertex<Float>& from,
                  const Vertex<Float>& to, const Vec& direction, const Junction<Float>& junction,
                  const Arriving& offset, Pairing<Float>& pairing) {
  const Emission<Float> emission = load(wave.junction_emissions.data(), base);
  Mask shines = offset.valid & is_lit(emission.radiance);
  if (!any(shines)) return;
  Float light_pdf = emission.light_pdf;
  if (const Mask near = shines & (emission.emitter != kNone); any(near)) {
    const Int emitter = select(near, emission.emitter, Int(0));
    const Float cos_cone = load(view.world.lights.emitters.data(), emitter).cos_cone;
    shines &= (!near) | (-dot(direction, to.geometric_normal) > cos_cone);
    light_pdf = select(
        near, emitter_pdf(view.world.lights, receiver_at(from), emitter, to.position), light_pdf);
  }
  if (const Mask afar = shines & (emission.emitter == kNone); any(afar)) {
    light_pdf = select(
        afar, light_from_afar(view.world.lights, *wave.sky_guide, from.position, direction).pdf,
        light_pdf);
  }
  add_term(pairing, shines, offset.ratio,
           junction.throughput * emission.radiance * mis_weight(junction.pdf, emission.light_pdf),
           offset.throughput * emission.radiance * mis_weight(offset.pdf, light_pdf));
}

void reconnect_chunk(const View& view, Wave& wave, Int slot, Mask fresh) {
  const Path<Float> path = load(wave.paths.data(), slot);
  const Vertex<Float> from = load(wave.vertices.data(), slot);
  const Vertex<Float> to = load(wave.junction_vertices.data(), path.base);
  const Junction<Float> junction = load(wave.junctions.data(), path.base);
  const Step<Float> step = load(wave.junction_steps.data(), path.base);

  const Connection connection = connect(from, to);
  const Vec& direction = connection.ray.direction;
  const BsdfValue<Float> leaving = Shading(from, from.wo).value(view, from.bsdf, direction);
  const Int medium = medium_toward(from, direction, path.medium);
  const Float scale = connection.jacobian / junction.lobe_pdf;
  const Arriving offset{connection.same_side & is_lit(leaving.rough) & (medium == junction.medium) &
                            may_leave(view, from, direction),
                        path.throughput * leaving.rough * (scale / junction.survival) *
                            transmittance(view, medium, connection.distance),
                        leaving.rough_pdf * scale, leaving.pdf()};

  const Shading far(to, -direction);
  Pairing<Float> pairing = zeros<Pairing>();

  const BsdfValue<Float> onward = far.value(view, to.bsdf, junction.next_direction);
  const auto radiance_onward = [&](Float pdf) {
    return junction.beyond + junction.next_emission * mis_weight(pdf, junction.next_light_pdf);
  };
  add_term(
      pairing, offset.valid & is_lit(step.weight) & is_lit(onward.rough),
      offset.ratio * onward.rough_pdf / step.lobe_pdf,
      junction.throughput * step.weight * radiance_onward(step.pdf),
      offset.throughput * onward.rough * (1.0f / step.lobe_pdf) * radiance_onward(onward.pdf()));

  // The other two terms end at the junction, but were shifted this way only because the base took a
  // rough lobe there. The offset has its own chance of that.
  const Float odds = onward.rough_probability / step.rough_probability;
  const Arriving ending{offset.valid, offset.throughput * odds, offset.ratio * odds, offset.pdf};
  if (const Mask lit = offset.valid & is_lit(step.light.incident); any(lit)) {
    const BsdfValue<Float> value = far.value(view, to.bsdf, step.light.direction);
    const Color response = value.total() * mis_weight(step.light.pdf, value.pdf());
    add_term(pairing, lit & is_lit(response), ending.ratio,
             junction.throughput * step.response * step.light.incident,
             ending.throughput * response * step.light.incident);
  }
  add_emission(view, wave, path.base, from, to, direction, junction, ending, pairing);

  store(pairing, wave.pending_pairings.data(), slot - wave.capacity);
  store(connection.ray, wave.shadow_rays.data(), slot);
  push(wave.shadowed, fresh & is_lit(pairing.offset + pairing.covered), slot);
}

}  // namespace

Connection connect(const Vertex<Float>& from, const Vertex<Float>& junction) {
  const Mask afar = junction.has_escaped();
  const Vec origin =
      ray_origin(from, select(afar, -junction.wo, junction.position - from.position));
  const Vec span = junction.position - origin;
  const Float distance = length(span);
  const Vec direction = span * (1.0f / distance);
  const Float cosine = -dot(direction, junction.geometric_normal);
  const Float ratio = cosine / dot(junction.wo, junction.geometric_normal);
  const Float agreement = -dot(direction, junction.normal) * dot(junction.wo, junction.normal);
  return {select(afar, Ray<Float>{origin, kInfinity, -junction.wo},
                 Ray<Float>{origin, short_of(distance, junction.error, abs(cosine)), direction}),
          select(afar, kInfinity, distance),
          select(afar, 1.0f, ratio * square(junction.distance / distance)),
          afar | ((ratio > 0.0f) & (agreement > 0.0f))};
}

void reconnect(const View& view, Wave& wave, const SlotList& offsets) {
  wave.shadowed.clear();
  for_each_chunk(offsets, [&](Int slot, Mask fresh) { reconnect_chunk(view, wave, slot, fresh); });
  view.world.accelerator.find_blockers(wave.shadowed.span(), wave.shadow_rays.data(),
                                       wave.blocked.data(), wave.crossings.hits);
  wave.rays_traced += wave.shadowed.size();
  // The base's segment crossed nothing, so a see-through surface blocks the connection too.
  for (const Crossing<float>& crossing : wave.crossings.hits) wave.blocked[crossing.slot] = 1;
  for (const int32_t slot : wave.shadowed) {
    if (wave.blocked[slot] != 0) continue;
    const Pairing<float>& pending = wave.pending_pairings[slot - wave.capacity];
    Pairing<float>& pairing = wave.pairings[slot - wave.capacity];
    pairing.offset += pending.offset;
    pairing.covered += pending.covered;
  }
}

}  // namespace delray::DELRAY_ISA
