#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "frame/frame.h"
#include "frame/guard.h"

namespace delray {

// `color` keeps R, G, B and the header, and leaves out every other layer.
enum class Layers { all, color };

// Writes the frame EXR. frame.color must be there; other images may be absent.
void write_frame(const std::filesystem::path& path, const Frame& frame, Layers layers = Layers::all,
                 const Guard& guard = {});

// Layers that the file lacks are left empty. Refuses a file that is not a frame EXR.
Frame read_frame(const std::filesystem::path& path);
// The same with no images.
FrameHeader read_frame_header(const std::filesystem::path& path);
int count_channels(const std::filesystem::path& path);

// Whether `path` is an EXR that write_frame wrote. Reads only the header; throws if that is
// damaged.
bool is_frame_file(const std::filesystem::path& path);

// One of a frame's layers alone. Empty if it lacks it, or is no frame.
Image read_layer(const std::filesystem::path& path, LayerMember layer);
// The objects whose coverage a frame has.
std::vector<std::string> read_covered_objects(const std::filesystem::path& path);

// Goes by the extension: the frame EXR, or the final image as a PFM or a tone-mapped PNG. For
// `only_copy`, see WriteOptions.
void write_output(const std::filesystem::path& path, const Frame& frame,
                  Layers layers = Layers::all, const Guard& guard = {}, bool only_copy = false);

}  // namespace delray
