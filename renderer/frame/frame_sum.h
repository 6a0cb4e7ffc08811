#pragma once

// Frames of disjoint samples add up.

#include <filesystem>
#include <string>

#include "frame/frame.h"

namespace delray {

// Reads a frame EXR that more samples can be added to.
Frame read_raw_frame(const std::filesystem::path& path);
// The same with no images.
FrameHeader read_raw_header(const std::filesystem::path& path);

// Throws, with the cause, unless both frames sample the same picture in the same way, and have no
// sample in common. The names stand for the frames in the message, and `seed_advice` follows if
// their seeds differ.
void require_compatible(const FrameHeader& a, const std::string& name_a, const FrameHeader& b,
                        const std::string& name_b, const std::string& seed_advice = {});

// Makes the raw layers of `sum`, which may be empty, those of both frames' samples. Drops the final
// image and whatever else was derived from the old samples.
void add_frame(Frame& sum, Frame other);

}  // namespace delray
