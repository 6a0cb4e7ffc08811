#pragma once

// What image_file.cpp needs of each file format.

#include <filesystem>
#include <string_view>

#include "image/image_file.h"

namespace delray {

// Throws unless the size that a header claims is within the limits.
void check_image_size(const std::filesystem::path& path, int64_t width, int64_t height);

// Throws if there is too little memory.
Image image_to_read_into(const std::filesystem::path& path, int width, int height, int channels);
ImageFile float_image_file(Image image);

ImageFile read_exr_picture(const std::filesystem::path& path);
ImageFile decode_pfm(const std::filesystem::path& path, std::string_view bytes);
ImageFile decode_hdr(const std::filesystem::path& path, std::string_view bytes);
// PNG, JPEG or TGA.
ImageFile decode_with_stb(const std::filesystem::path& path, std::string_view bytes);

inline bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8"); }
// Follows the orientation in a JPEG's Exif data.
void turn_upright(ImageFile& file, std::string_view jpeg);

void write_pfm(const std::filesystem::path& path, const Image& image, bool only_copy,
               const Guard& guard);

}  // namespace delray
