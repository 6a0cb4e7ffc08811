#pragma once

// What image_file.cpp needs of each file format.

#include <filesystem>
#include <string_view>

#include "image/image_file.h"

namespace delray {

// Throws unless the size that a header claims is within the limits.
void check_image_size(const std::filesystem::path& path, int64_t width, int64_t height);
// Also throws if that is more pixels than the file could hold at its best compression.
void check_packed_size(const std::filesystem::path& path, int64_t width, int64_t height,
                       double most_pixels);
[[noreturn]] void refuse_as_cut_short(const std::filesystem::path& path);

// These two throw if there is too little memory.
Image image_to_read_into(const std::filesystem::path& path, int width, int height, int channels);
ImageFile file_to_read_into(const std::filesystem::path& path, int width, int height, int channels,
                            Storage storage);
ImageFile float_image_file(Image image);

ImageFile read_exr_picture(const std::filesystem::path& path, Content content);
ImageFile decode_pfm(const std::filesystem::path& path, std::string_view bytes);
ImageFile decode_hdr(const std::filesystem::path& path, std::string_view bytes);
ImageFile decode_png(const std::filesystem::path& path, std::string_view bytes);
ImageFile decode_jpeg(const std::filesystem::path& path, std::string_view bytes);
bool is_tga(std::string_view bytes);
ImageFile decode_tga(const std::filesystem::path& path, std::string_view bytes);

// Follows the orientation in a JPEG's Exif data.
void turn_upright(ImageFile& file, std::string_view jpeg);

// Linear light as the values of a PNG that states this gamma.
Image png_encoded(const Image& image, int32_t png_gamma);

void encode_pfm(std::ostream& stream, const Image& image, bool only_copy);

}  // namespace delray
