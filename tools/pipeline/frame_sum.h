#pragma once

// Frames of disjoint samples add up.

#include <filesystem>
#include <string>
#include <vector>

#include "image/frame.h"

namespace delray {

// Settings that tell why two scene hashes differ: the --set values, and the scene file's digest.
inline constexpr const char* kOverridesSetting = "set";
inline constexpr const char* kSceneFileSetting = "scene_file";

// Reads a frame EXR that more samples can be added to.
Frame read_raw_frame(const std::filesystem::path& path);
// The same with no images.
Frame read_raw_header(const std::filesystem::path& path);

// Throws, with the cause, unless both frames sample the same picture in the same way, and share no
// sample. The names stand for the frames in the message, and `seed_advice` follows if their seeds
// differ.
void require_compatible(const Frame& a, const std::string& name_a, const Frame& b,
                        const std::string& name_b, const std::string& seed_advice = {});

// Makes the raw layers of `sum`, which may be empty, those of both frames' samples. Drops the final
// image and whatever else was derived from the old samples.
void add_frame(Frame& sum, Frame other);

// In order, with neighbours joined. Throws if any overlap.
std::vector<SampleRange> joined(std::vector<SampleRange> ranges,
                                const std::vector<SampleRange>& more = {});

// The parts of `wanted` that no range of `have` covers, in order.
std::vector<SampleRange> missing_samples(SampleRange wanted, const std::vector<SampleRange>& have);

int64_t count_samples(const std::vector<SampleRange>& ranges);

}  // namespace delray
