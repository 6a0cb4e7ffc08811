#pragma once

#include "transport/wave.h"

namespace delray::DELRAY_ISA {

// An offset's segment to a junction, in place of the one by which the base got there.
struct Connection {
  Ray<Float> ray;  // stops just short of the junction
  Float distance;
  Float jacobian;  // the new segment's solid angle per unit of the old one's
  Mask same_side;  // of both the junction's normals
};

// A junction outside the scene is reached along the same direction, with a Jacobian of 1.
Connection connect(const Vertex<Float>& from, const Vertex<Float>& junction);

// Connects each of the offsets to its base's junction, and adds the outcome to its pairing.
void reconnect(const View& view, Wave& wave, const SlotList& offsets);

}  // namespace delray::DELRAY_ISA
