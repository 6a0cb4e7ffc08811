#pragma once

// Writing plain images. Any of them could replace a frame, so they too go through a guard.

#include <filesystem>
#include <vector>

#include "frame/guard.h"
#include "image/exr.h"
#include "image/image_file.h"

namespace delray {

// Each writes the file that the encode_ function of the same name gives.
void write_image(const std::filesystem::path& path, const Image& image,
                 const WriteOptions& options = {}, const Guard& guard = {});
void write_png(const std::filesystem::path& path, const Image& encoded,
               const WriteOptions& options = {}, const Guard& guard = {});
void write_exr(const std::filesystem::path& path, const ExrPart& part,
               const std::vector<ExrPlane<const Image>>& planes, const Guard& guard = {});

}  // namespace delray
