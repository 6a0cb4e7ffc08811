#pragma once

// Where faces lie on each other. Only rays that hit such a face pay for the search for the others.

#include <cstdint>
#include <vector>

#include "core/dispatch.h"
#include "world/faces.h"

namespace delray {

struct World;

// What a ray that hits a primitive has to look into.
enum ContactMark : uint8_t {
  kTouchedFront = 1,  // from the front, another face in its place may matter
  kTouchedBack = 2,
  kTouchedBoth = kTouchedFront | kTouchedBack,
  kBoundsSolid = 4,
};

struct Contacts {
  std::vector<uint8_t> marks;  // by primitive; empty if none has any
  float widest_error = 0;      // of any primitive
};

// The world needs its bodies, accelerator and surfaces.
DELRAY_KERNEL(Contacts find_contacts(const World& world));

// The solids that a point lies in.
DELRAY_KERNEL(Enclosure enclosure_of(const World& world, Vec3f point));

}  // namespace delray
