#pragma once

// Frames of disjoint samples add up.

#include <string>
#include <vector>

#include "image/frame.h"

namespace delray {

// Throws, with the cause, unless both frames sample the same picture in the same way. The names
// stand for the frames in the message.
void require_compatible(const Frame& a, const std::string& name_a, const Frame& b,
                        const std::string& name_b);

// Makes the raw layers of `sum` those of both frames' samples, which must not overlap. Its final
// image is dropped.
void add_frame(Frame& sum, const Frame& other);

// The parts of `wanted` that no range of `have` covers, in order.
std::vector<SampleRange> missing_samples(SampleRange wanted, std::vector<SampleRange> have);

}  // namespace delray
