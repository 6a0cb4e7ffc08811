// jpeglib.h uses FILE without declaring it, and jerror.h needs its settings.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/allowance.h"
#include "core/error.h"
#include "image/formats.h"

namespace delray {
namespace {

// A block of 64 samples takes at least one bit, and chroma has at least a quarter of the samples.
constexpr double kMostPixelsPerByte = 64 * 8 * 4;

// After any other warning, libjpeg makes up the pixels that it has lost.
constexpr std::array kHarmlessWarnings = {JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM,
                                          JWRN_NOT_SEQUENTIAL};

// Adobe's inks are stored inverted: 255 is bare paper.
void inks_to_rgb(const std::vector<uint8_t>& cmyk, uint8_t* rgb) {
  for (size_t i = 0; i < cmyk.size(); i += 4) {
    for (int c = 0; c < 3; ++c) *rgb++ = uint8_t((cmyk[i + c] * cmyk[i + 3] + 127) / 255);
  }
}

class Reader {
 public:
  explicit Reader(const std::filesystem::path& path) : path_(path) {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = fail;
    errors_.emit_message = warn;
    jpeg_.client_data = this;
    jpeg_create_decompress(&jpeg_);
  }
  ~Reader() { jpeg_destroy_decompress(&jpeg_); }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  ImageFile read(std::string_view bytes) {
    read_header(bytes);
    const bool inks = jpeg_.out_color_space == JCS_CMYK;
    ImageFile file = file_to_read_into(path_, int(jpeg_.image_width), int(jpeg_.image_height),
                                       inks ? 3 : jpeg_.num_components, Storage::encoded_8_bit);
    // Release 0.1 took these inks for luma and chroma.
    file.revision = int(inks && jpeg_.saw_Adobe_marker == FALSE);
    if (jpeg_has_multiple_scans(&jpeg_) != FALSE) {
      require_memory(double(sizeof(JCOEF)) * file.width * file.height * jpeg_.num_components,
                     "reading " + path_.string());
    }
    jpeg_start_decompress(&jpeg_);
    std::vector<uint8_t> cmyk(inks ? 4 * file.width : 0);
    for (size_t y = 0; y < jpeg_.output_height; ++y) {
      uint8_t* row = &file.bytes[y * file.width * file.channels];
      JSAMPROW target = inks ? cmyk.data() : row;
      jpeg_read_scanlines(&jpeg_, &target, 1);
      inks_to_rgb(cmyk, row);
    }
    jpeg_finish_decompress(&jpeg_);
    return file;
  }

 private:
  // libjpeg needs this not to return. The exception unwinds its frames, in place of a longjmp.
  static void fail(j_common_ptr jpeg) {
    const std::filesystem::path& path = static_cast<Reader*>(jpeg->client_data)->path_;
    if (jpeg->err->msg_code == JWRN_JPEG_EOF) refuse_as_cut_short(path);
    std::array<char, JMSG_LENGTH_MAX> cause{};
    jpeg->err->format_message(jpeg, cause.data());
    throw Error("cannot read {} as JPEG: {}", path.string(), cause.data());
  }

  // Levels from 0 up are traces.
  static void warn(j_common_ptr jpeg, int level) {
    if (level < 0 && !std::ranges::contains(kHarmlessWarnings, jpeg->err->msg_code)) fail(jpeg);
  }

  void read_header(std::string_view bytes) {
    jpeg_mem_src(&jpeg_, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    jpeg_read_header(&jpeg_, TRUE);
    // Arithmetic coding can hold any number of pixels in a few bytes.
    check_packed_size(
        path_, jpeg_.image_width, jpeg_.image_height,
        jpeg_.arith_code != FALSE ? HUGE_VAL : kMostPixelsPerByte * double(bytes.size()));
    if (jpeg_.out_color_space == JCS_UNKNOWN) {
      throw Error("{} is a JPEG of {} channels, which is not grey, colour or CMYK", path_.string(),
                  jpeg_.num_components);
    }
    // Some programs put a JFIF marker, which implies luma and chroma, before channels named RGB.
    if (std::ranges::equal(std::span(jpeg_.comp_info, jpeg_.num_components),
                           std::string_view("RGB"), {}, &jpeg_component_info::component_id)) {
      jpeg_.jpeg_color_space = JCS_RGB;
    }
  }

  const std::filesystem::path& path_;
  jpeg_error_mgr errors_{};
  jpeg_decompress_struct jpeg_{};
};

}  // namespace

ImageFile decode_jpeg(const std::filesystem::path& path, std::string_view bytes) {
  return Reader(path).read(bytes);
}

}  // namespace delray
