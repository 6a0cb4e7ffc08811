// Decides what a ray sees where faces coincide, and which glasses and media meet there.

#include "transport/stages.h"
#include "world/sites.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kMostFaces = 16;

bool hits_front(const View& view, const Ray<float>& ray, const Hit<float>& hit) {
  const auto [a, b, c] = triangle_corners(view.world.scene, {hit.primitive, hit.instance});
  const float turn =
      hit.instance == kNone ? 1 : view.world.scene.instances[hit.instance].handedness;
  return turn * dot(cross(b - a, c - a), ray.direction) < 0;
}

// Whether other faces in the hit's place could matter.
bool is_shared(const View& view, uint8_t mark, const Ray<float>& ray, const Hit<float>& hit) {
  if ((mark & kTouchedBack) == 0) return false;
  return (mark & kTouchedFront) != 0 ||
         size_t(hit.primitive) >= view.world.scene.triangles.size() || !hits_front(view, ray, hit);
}

// Makes the contact's next layer the ray's hit.
void take_layer(const View& view, Wave& wave, int32_t slot, float distance) {
  Contact& contact = wave.contacts[slot];
  const Face& face = contact.layers[contact.next_layer++];
  const Body& body = view.world.bodies.of_surface[face.surface];
  const Sides& sides = contact.sides;
  const bool is_last = contact.next_layer == contact.layer_count;
  wave.hits[slot] = face.hit;
  wave.hits[slot].distance = distance;

  Amendment<float>& amendment = wave.amendments[slot];
  amendment.front_medium = face.is_front ? sides.near_medium : sides.far_medium;
  amendment.back_medium = face.is_front ? sides.far_medium : sides.near_medium;
  const float ior =
      face.is_entered ? sides.far_ior / sides.near_ior : sides.near_ior / sides.far_ior;
  amendment.ior_scale = body.is_glass() ? ior / body.ior : 1;
  amendment.is_matched = body.is_glass() && std::abs(ior - 1) < 1e-4f;
  amendment.only_shines = !is_last && (body.is_glass() || !body.see_through);
  wave.contact_flags[slot] = kHasSides | kAmended | (is_last ? 0 : kHasLayers);
}

const Enclosure& enclosure_of(const View& view, const Wave& wave, int32_t slot) {
  return (wave.contact_flags[slot] & kHasSides) != 0 ? wave.contacts[slot].sides.near
                                                     : view.enclosure;
}

// The ray has met these faces, all within `error` of the first.
void meet(const View& view, Wave& wave, int32_t slot, std::span<Face> faces, float error,
          const Vec3f& normal) {
  Contact& contact = wave.contacts[slot];
  const int count = order_as_layers(view.world.bodies, faces);
  contact.sides =
      sides_of(view.world.scene, view.world.bodies, faces, enclosure_of(view, wave, slot));
  contact.toward_near = dot(normal, wave.rays[slot].direction) < 0 ? normal : -normal;
  contact.next_layer = 0;
  contact.layer_count = std::min(count, int(contact.layers.size()));
  // Of too many, the lowest films are left out.
  std::copy_n(faces.begin(), contact.layer_count - 1, contact.layers.begin());
  contact.layers[contact.layer_count - 1] = faces[count - 1];

  Amendment<float>& amendment = wave.amendments[slot];
  amendment.error = error;
  // Light takes on the colour of each glass that it enters or leaves.
  amendment.glass_tint = Vec3f::all(1);
  for (const Face& face : faces.subspan(count)) {
    if (!view.world.bodies.of_surface[face.surface].is_glass()) continue;
    const int material = view.world.scene.surfaces[face.surface].material;
    amendment.glass_tint *= view.world.materials.compositions[material].albedo.constant;
  }
  take_layer(view, wave, slot, wave.hits[slot].distance);
}

void meet_alone(const View& view, Wave& wave, const Crossings& hits) {
  for (size_t i = 0; i < hits.hits.size(); ++i) {
    const auto& [slot, hit] = hits.hits[i];
    Face face = face_of(hit, hits.points[i], wave.rays[slot].direction);
    meet(view, wave, slot, {&face, 1}, face.error, hits.points[i].geometric_normal);
  }
}

// Returns how many faces are left, which is at least one.
int without_spares(const Bodies& bodies, std::span<Face> faces) {
  const auto is_spare = [&](const Face& face) {
    return bodies.is_spare(face.hit.primitive) && bodies.of_surface[face.surface].is_glass();
  };
  return std::max(1, int(std::ranges::remove_if(faces, is_spare).begin() - faces.begin()));
}

void meet_with_neighbours(const View& view, Wave& wave, const NeighbourSearch& search) {
  const Crossings& found = search.found;
  size_t next = 0;
  for (int i = 0; i < std::ssize(search.own.hits); ++i) {
    const auto& [slot, hit] = search.own.hits[i];
    const SurfacePoint<float>& point = search.own.points[i];
    const Vec3f direction = wave.rays[slot].direction;
    const Face own = face_of(hit, point, direction);
    std::array<Face, kMostFaces> faces;
    int count = 0;
    bool has_own = false;
    float low = -point.error, high = point.error;
    for (; next < found.hits.size() && found.hits[next].slot == i; ++next) {
      if (count == kMostFaces - 1) continue;
      const SurfacePoint<float>& other = found.points[next];
      // At a glancing angle, faces that are a hair from parallel must not pass for opposite.
      const Vec3f& normal = point.geometric_normal;
      const Face& face = faces[count++] =
          face_of(found.hits[next].hit, other, own.is_front ? -normal : normal);
      has_own |= face.surface == own.surface && face.is_front == own.is_front;
      const float height = dot(other.position - point.position, normal);
      low = std::min(low, height - other.error);
      high = std::max(high, height + other.error);
    }
    if (!has_own) faces[count++] = own;
    if (count == 1) {
      if (view.world.bodies.of_surface[own.surface].solid == kNone) continue;
      faces[0] = own;
    }
    count = without_spares(view.world.bodies, std::span(faces).first(count));
    meet(view, wave, slot, std::span(faces).first(count), high - low, point.geometric_normal);
  }
}

// Returns whether the path is still among the layers of its last vertex.
bool leave_last_vertex(const View& view, Wave& wave, int32_t slot) {
  int32_t& flags = wave.contact_flags[slot];
  if ((flags & kAmended) == 0) return false;
  Ray<float>& ray = wave.rays[slot];
  if ((flags & kHasLayers) != 0 && (wave.steps[slot].flags & kPassLobe) != 0) {
    ray.origin = wave.vertices[slot].position;
    take_layer(view, wave, slot, 0);
    return true;
  }
  Contact& contact = wave.contacts[slot];
  if (dot(ray.direction, contact.toward_near) < 0) contact.sides.near = contact.sides.far;
  flags = kHasSides;
  return false;
}

}  // namespace

void resolve_contacts(const View& view, Wave& wave, const SlotList& slots) {
  wave.contacts.resize(wave.slots);
  wave.amendments.resize(wave.slots);
  NeighbourSearch& search = wave.neighbours;
  Crossings& alone = wave.crossings;
  search.own.hits.clear();
  alone.hits.clear();
  for (const int32_t slot : slots) {
    const Hit<float>& hit = wave.hits[slot];
    if (leave_last_vertex(view, wave, slot) || hit.primitive == kNone) continue;
    const uint8_t mark = view.world.contacts.marks[hit.primitive];
    if (is_shared(view, mark, wave.rays[slot], hit)) {
      search.own.hits.push_back({slot, hit});
    } else if ((mark & kBoundsSolid) != 0) {
      alone.hits.push_back({slot, hit});
    }
  }
  find_points(view.world, wave.rays.data(), alone);
  meet_alone(view, wave, alone);
  if (search.own.hits.empty()) return;
  find_points(view.world, wave.rays.data(), search.own);
  find_neighbours(view.world, view.world.contacts.widest_error, search);
  meet_with_neighbours(view, wave, search);
}

}  // namespace delray::DELRAY_ISA
