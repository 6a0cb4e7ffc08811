#include "world/faces.h"

#include <tuple>

namespace delray {
namespace {

float ior_in(const Bodies& bodies, const Enclosure& enclosure) {
  float ior = 1;
  for (const int32_t index : enclosure.solids()) {
    const Solid& solid = bodies.solids[index];
    if (solid.is_inside_out) {
      ior /= solid.ior;
    } else {
      ior = solid.is_bubble() ? ior * solid.ior : solid.ior;
    }
  }
  return ior;
}

// Inside a solid, the medium is that solid's, whatever other surfaces run through it.
void fill_with_solids(const Bodies& bodies, Sides& sides) {
  const auto holds_medium = [&](const Enclosure& enclosure) {
    return std::ranges::any_of(enclosure.solids(),
                               [&](int32_t i) { return bodies.solids[i].medium != kNone; });
  };
  if (!holds_medium(sides.near) && !holds_medium(sides.far)) return;
  const auto fill = [&](const Enclosure& enclosure, int& medium) {
    if (!enclosure.solids().empty()) medium = bodies.solids[enclosure.solids().back()].medium;
  };
  fill(sides.near, sides.near_medium);
  fill(sides.far, sides.far_medium);
}

}  // namespace

int order_as_layers(const Bodies& bodies, std::span<Face> faces) {
  if (faces.size() == 1) return 1;
  const auto body = [&](const Face& face) -> const Body& {
    return bodies.of_surface[face.surface];
  };
  const auto shines = [&](const Face& face) { return face.is_front && body(face).emits; };
  const auto is_film = [&](const Face& face) {
    return body(face).see_through && !body(face).is_glass();
  };
  std::ranges::sort(faces, std::greater(), [&](const Face& face) {
    return std::tuple(shines(face), shines(face) && !body(face).is_opaque(), is_film(face),
                      body(face).is_opaque(), face.is_front, body(face).rank, face.hit.primitive);
  });
  // A film that faces away is the back of another, or lies behind something opaque.
  const bool hides_backs = std::ranges::any_of(faces, [&](const Face& face) {
    return body(face).is_opaque() || (face.is_front && is_film(face));
  });

  int count = 0;
  bool is_stopped = false;
  for (Face& face : faces) {
    const bool repeats = count > 0 && faces[count - 1].surface == face.surface;
    if (repeats || (is_stopped && !shines(face))) continue;
    if (is_film(face) && !face.is_front && hides_backs) continue;
    const bool yields =
        shines(face) && body(face).is_glass() && std::ranges::any_of(faces, &Body::is_opaque, body);
    is_stopped |= !is_film(face) && !yields;
    std::swap(faces[count++], face);
  }
  return count;
}

int stated_medium(const Scene& scene, std::span<const Face> faces, bool far) {
  int medium = kSameMedium;
  for (const Face& face : faces) {
    const Surface& surface = scene.surfaces[face.surface];
    if (surface.interior == kNone && surface.exterior == kNone) continue;
    if (face.is_front == far) return surface.interior;
    if (medium == kSameMedium) medium = surface.exterior;
  }
  return medium;
}

void Enclosure::add(int solid) {
  // The largest matters least.
  if (count_ == std::ssize(solids_)) remove(solids_.front());
  int place = count_++;
  for (; place > 0 && solids_[place - 1] > solid; --place) solids_[place] = solids_[place - 1];
  solids_[place] = solid;
}

bool Enclosure::remove(int solid) {
  const auto end = solids_.begin() + count_, found = std::find(solids_.begin(), end, solid);
  if (found == end) return false;
  std::copy(found + 1, end, found);
  --count_;
  return true;
}

Sides sides_of(const Scene& scene, const Bodies& bodies, std::span<const Face> faces,
               const Enclosure& arriving) {
  Sides sides{arriving,
              arriving,
              1,
              1,
              stated_medium(scene, faces, false),
              stated_medium(scene, faces, true)};
  // An open surface has no inside to keep track of, so its index is a ratio.
  float open_entered = 0, open_left = 0;
  bool bounds_solid = false;
  for (const bool entering : {false, true}) {
    for (const Face& face : faces) {
      const Body& body = bodies.of_surface[face.surface];
      if (body.solid == kNone) {
        float& ratio = face.is_entered ? open_entered : open_left;
        if (ratio == 0) ratio = body.ior;
        continue;
      }
      bounds_solid = true;
      if ((face.is_entered != bodies.solids[body.solid].is_inside_out) != entering) continue;
      if (entering) {
        sides.far.add(body.solid);
      } else if (!sides.far.remove(body.solid)) {
        sides.near.add(body.solid);  // the path got in through a crack
      }
    }
  }
  sides.near_ior = ior_in(bodies, sides.near) * (open_left > 0 ? open_left : 1);
  sides.far_ior = ior_in(bodies, sides.far) * (open_entered > 0 ? open_entered : 1);
  if (bounds_solid && !scene.media.empty()) fill_with_solids(bodies, sides);
  return sides;
}

}  // namespace delray
