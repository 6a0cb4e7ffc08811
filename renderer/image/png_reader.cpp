#include <png.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>

#include "core/error.h"
#include "image/formats.h"

namespace delray {
namespace {

// Deflate shrinks by 1032 times at best, and a pixel has at least one bit.
constexpr double kMostPixelsPerByte = 1032 * 8;

// libpng's warnings start with the chunk's name.
bool spoils_pixels(std::string_view warning) {
  const std::string_view chunk = warning.substr(0, warning.find(':'));
  if (warning.ends_with("CRC error")) {
    // A chunk of any other name may be one that matters, with its name damaged.
    constexpr std::array kMetadata = {"iCCP", "tEXt", "zTXt", "iTXt", "eXIf", "pHYs", "tIME"};
    return !std::ranges::contains(kMetadata, chunk);
  }
  constexpr std::array kSurplus = {"IDAT: Too much image data", "IDAT: Extra compressed data",
                                   "tRNS: invalid with alpha channel"};
  return (chunk == "IDAT" || chunk == "tRNS") && !std::ranges::contains(kSurplus, warning) &&
         !warning.ends_with("Too many IDATs found");
}

class Reader {
 public:
  Reader(const std::filesystem::path& path, std::string_view bytes)
      : path_(path), rest_(bytes), size_(bytes.size()) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, warn);
    info_ = png_create_info_struct(png_);
  }
  ~Reader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  ImageFile read() {
    if (info_ == nullptr) throw std::bad_alloc();
    read_header();
    png_set_expand(png_);
    if (std::endian::native == std::endian::little) png_set_swap(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);

    ImageFile file = file_to_read_into(
        path_, int(png_get_image_width(png_, info_)), int(png_get_image_height(png_, info_)),
        png_get_channels(png_, info_),
        png_get_bit_depth(png_, info_) == 16 ? Storage::encoded_16_bit : Storage::encoded_8_bit);
    if (png_get_valid(png_, info_, PNG_INFO_sRGB) == 0) {
      png_get_gAMA_fixed(png_, info_, &file.png_gamma);
    }
    auto* pixels =
        file.bytes.empty() ? reinterpret_cast<uint8_t*>(file.words.data()) : file.bytes.data();
    const size_t row_bytes = png_get_rowbytes(png_, info_);
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < file.height; ++y) png_read_row(png_, pixels + y * row_bytes, nullptr);
    }
    png_read_end(png_, info_);
    return file;
  }

 private:
  static Reader& of(png_structp png) { return *static_cast<Reader*>(png_get_error_ptr(png)); }

  // libpng needs this not to return. The exception unwinds its frames, in place of a longjmp.
  static void fail(png_structp png, const char* cause) {
    throw Error("{} is a damaged PNG: {}", of(png).path_.string(), cause);
  }

  static void warn(png_structp png, const char* warning) {
    if (spoils_pixels(warning)) fail(png, warning);
  }

  static void take(png_structp png, png_bytep to, size_t count) {
    Reader& reader = of(png);
    if (reader.rest_.copy(reinterpret_cast<char*>(to), count) < count) {
      refuse_as_cut_short(reader.path_);
    }
    reader.rest_.remove_prefix(count);
  }

  void read_header() {
    png_set_read_fn(png_, nullptr, take);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Some encoders state a smaller window than they use.
    png_set_option(png_, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);
    // zlib is fastest on long input. Profiles and text aren't unpacked at all.
    png_set_compression_buffer_size(png_, size_t(1) << 18U);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                reinterpret_cast<png_const_bytep>("gAMA\0sRGB"), 2);
    png_read_info(png_, info_);
    check_packed_size(path_, png_get_image_width(png_, info_), png_get_image_height(png_, info_),
                      kMostPixelsPerByte * double(size_));
  }

  const std::filesystem::path& path_;
  std::string_view rest_;
  size_t size_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

}  // namespace

ImageFile decode_png(const std::filesystem::path& path, std::string_view bytes) {
  return Reader(path, bytes).read();
}

}  // namespace delray
