#pragma once

// Where faces lie on each other. Only rays that hit such a face pay for the search for the others.

#include <cstdint>
#include <vector>

#include "core/dispatch.h"
#include "scene/faces.h"

namespace delray {

struct World;

// What a ray that hits a primitive has to look into.
enum ContactMark : uint8_t {
  kSharesFront = 1,  // from the front, another face in its place may matter
  kSharesBack = 2,
  kSharesBoth = kSharesFront | kSharesBack,
  kBoundsSolid = 4,
};

struct Contacts {
  std::vector<uint8_t> marks;  // by primitive; empty if none has any
  float widest_error = 0;      // of any primitive
  Enclosure at_camera;
};

// The world needs its bodies, accelerator and finishes.
DELRAY_KERNEL(Contacts find_contacts(const World& world));

}  // namespace delray
