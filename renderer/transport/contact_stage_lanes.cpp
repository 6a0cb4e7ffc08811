// Decides what a ray sees where faces coincide, and which glasses and media meet there.

#include "scene/sites.h"
#include "transport/stages.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kMostFaces = 16;

bool hits_front(const World& world, const Ray<float>& ray, const Hit<float>& hit) {
  const auto [a, b, c] = triangle_corners(world.scene, {hit.primitive, hit.instance});
  const float turn = hit.instance == kNone ? 1 : world.scene.instances[hit.instance].handedness;
  return turn * dot(cross(b - a, c - a), ray.direction) < 0;
}

// Whether other faces in the hit's place could matter.
bool is_shared(const World& world, uint8_t mark, const Ray<float>& ray, const Hit<float>& hit) {
  if ((mark & kSharesBack) == 0) return false;
  return (mark & kSharesFront) != 0 || size_t(hit.primitive) >= world.scene.triangles.size() ||
         !hits_front(world, ray, hit);
}

// Makes the contact's next layer the ray's hit.
void take_layer(const World& world, Batch& batch, int32_t slot, float distance) {
  Contact& contact = batch.contacts[slot];
  const Face& face = contact.layers[contact.next_layer++];
  const Body& body = world.bodies.of_surface[face.surface];
  const Sides& sides = contact.sides;
  const bool is_last = contact.next_layer == contact.layer_count;
  batch.hits[slot] = face.hit;
  batch.hits[slot].distance = distance;

  Amendment<float>& amendment = batch.amendments[slot];
  amendment.front_medium = face.is_front ? sides.near_medium : sides.far_medium;
  amendment.back_medium = face.is_front ? sides.far_medium : sides.near_medium;
  const float ior =
      face.is_entered ? sides.far_ior / sides.near_ior : sides.near_ior / sides.far_ior;
  amendment.ior_scale = body.is_glass() ? ior / body.ior : 1;
  amendment.is_matched = body.is_glass() && std::abs(ior - 1) < 1e-4f;
  amendment.only_shines = !is_last && (body.is_glass() || !body.see_through);
  batch.contact_flags[slot] = kHasSides | kAmended | (is_last ? 0 : kHasLayers);
}

const Enclosure& enclosure_of(const World& world, const Batch& batch, int32_t slot) {
  return (batch.contact_flags[slot] & kHasSides) != 0 ? batch.contacts[slot].sides.near
                                                      : world.contacts.at_camera;
}

// The ray has met these faces, all within `error` of the first.
void meet(const World& world, Batch& batch, int32_t slot, std::span<Face> faces, float error,
          const Vec3f& normal) {
  Contact& contact = batch.contacts[slot];
  const int count = order_as_layers(world.bodies, faces);
  contact.sides = sides_of(world.scene, world.bodies, faces, enclosure_of(world, batch, slot));
  contact.toward_near = dot(normal, batch.rays[slot].direction) < 0 ? normal : -normal;
  contact.next_layer = 0;
  contact.layer_count = std::min(count, int(contact.layers.size()));
  // Of too many, the lowest films are left out.
  std::copy_n(faces.begin(), contact.layer_count - 1, contact.layers.begin());
  contact.layers[contact.layer_count - 1] = faces[count - 1];

  Amendment<float>& amendment = batch.amendments[slot];
  amendment.error = error;
  // Light takes on the colour of each glass that it enters or leaves.
  amendment.glass_tint = Vec3f::all(1);
  for (const Face& face : faces.subspan(count)) {
    if (!world.bodies.of_surface[face.surface].is_glass()) continue;
    const int material = world.scene.surfaces[face.surface].material;
    amendment.glass_tint *= world.materials.recipes[material].albedo.constant;
  }
  take_layer(world, batch, slot, batch.hits[slot].distance);
}

void meet_alone(const World& world, Batch& batch, const Crossings& hits) {
  for (size_t i = 0; i < hits.hits.size(); ++i) {
    const auto& [slot, hit] = hits.hits[i];
    Face face = face_of(hit, hits.points[i], batch.rays[slot].direction);
    meet(world, batch, slot, {&face, 1}, face.error, hits.points[i].geometric_normal);
  }
}

// Returns how many faces are left, which is at least one.
int without_spares(const Bodies& bodies, std::span<Face> faces) {
  const auto is_spare = [&](const Face& face) {
    return bodies.is_spare(face.hit.primitive) && bodies.of_surface[face.surface].is_glass();
  };
  return std::max(1, int(std::ranges::remove_if(faces, is_spare).begin() - faces.begin()));
}

void meet_with_neighbours(const World& world, Batch& batch, const NeighbourSearch& search) {
  const Crossings& found = search.found;
  size_t next = 0;
  for (int i = 0; i < std::ssize(search.own.hits); ++i) {
    const auto& [slot, hit] = search.own.hits[i];
    const SurfacePoint<float>& point = search.own.points[i];
    const Vec3f direction = batch.rays[slot].direction;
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
      if (world.bodies.of_surface[own.surface].solid == kNone) continue;
      faces[0] = own;
    }
    count = without_spares(world.bodies, std::span(faces).first(count));
    meet(world, batch, slot, std::span(faces).first(count), high - low, point.geometric_normal);
  }
}

// Returns whether the path is still among the layers of its last vertex.
bool leave_last_vertex(const World& world, Batch& batch, int32_t slot) {
  int32_t& flags = batch.contact_flags[slot];
  if ((flags & kAmended) == 0) return false;
  Ray<float>& ray = batch.rays[slot];
  if ((flags & kHasLayers) != 0 && (batch.steps[slot].flags & kPassLobe) != 0) {
    ray.origin = batch.vertices[slot].position;
    take_layer(world, batch, slot, 0);
    return true;
  }
  Contact& contact = batch.contacts[slot];
  if (dot(ray.direction, contact.toward_near) < 0) contact.sides.near = contact.sides.far;
  flags = kHasSides;
  return false;
}

}  // namespace

void resolve_contacts(const World& world, Batch& batch, const SlotList& slots) {
  batch.contacts.resize(batch.slots);
  batch.amendments.resize(batch.slots);
  NeighbourSearch& search = batch.neighbours;
  Crossings& alone = batch.crossings;
  search.own.hits.clear();
  alone.hits.clear();
  for (const int32_t slot : slots) {
    const Hit<float>& hit = batch.hits[slot];
    if (leave_last_vertex(world, batch, slot) || hit.primitive == kNone) continue;
    const uint8_t mark = world.contacts.marks[hit.primitive];
    if (is_shared(world, mark, batch.rays[slot], hit)) {
      search.own.hits.push_back({slot, hit});
    } else if ((mark & kBoundsSolid) != 0) {
      alone.hits.push_back({slot, hit});
    }
  }
  find_points(world, batch.rays.data(), alone);
  meet_alone(world, batch, alone);
  if (search.own.hits.empty()) return;
  find_points(world, batch.rays.data(), search.own);
  find_neighbours(world, world.contacts.widest_error, search);
  meet_with_neighbours(world, batch, search);
}

}  // namespace delray::DELRAY_ISA
