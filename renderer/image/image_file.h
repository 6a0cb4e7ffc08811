#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <limits>
#include <string_view>
#include <vector>

#include "image/image.h"
#include "image/tone_map.h"

namespace delray {

// Files that claim more are refused before anything is allocated.
inline constexpr int kMaxImageSide = 65536;
inline constexpr int64_t kMaxImagePixels = int64_t(1) << 29;

enum class Storage { linear_float, encoded_8_bit, encoded_16_bit };

// A PNG's gamma is the power that took light to its values, in units of 1 / kPngUnit.
inline constexpr int32_t kPngUnit = 100000;
inline constexpr int32_t kSrgbGamma = 0;  // sRGB's curve, which is not a power

// An image as its file holds it, top row first.
struct ImageFile {
  int width = 0, height = 0;
  int channels = 0;  // 1: grey; 2: grey and alpha; 3: RGB; 4: RGB and alpha

  // One of these three is filled.
  Storage storage = Storage::linear_float;
  Image floats;                 // EXR, PFM, HDR: Rec. 709, with premultiplied alpha
  std::vector<uint8_t> bytes;   // PNG, JPEG, TGA: interleaved, not decoded, with straight alpha
  std::vector<uint16_t> words;  // 16-bit PNG: likewise
  int32_t png_gamma = kSrgbGamma;

  // Where the pixels lie in the whole picture. The two differ only in an EXR.
  Window window, display;

  // The largest finite value that the file's type of sample can hold.
  float largest = std::numeric_limits<float>::max();
  // 1 if delray 0.1 got other pixels from this file, beyond rounding. A scene's hash counts it.
  int revision = 0;
};

// A camera's JPEG may say that it is to be shown turned. Texture coordinates don't follow that.
enum class Orientation { as_stored, as_shown };

// Data, such as normals or a mask, stay as stored whatever colour space an EXR states.
enum class Content { color, data };

// Reads EXR, PFM, HDR, PNG, JPEG or TGA, whatever the file is called.
ImageFile read_image_file(const std::filesystem::path& path,
                          Orientation orientation = Orientation::as_stored,
                          Content content = Content::color);

// The same for a file in memory, which may not be an EXR. `name` is for messages.
ImageFile decode_image(const std::filesystem::path& name, std::string_view bytes,
                       Orientation orientation = Orientation::as_stored);

// False for BMP, TIFF, DDS and the like. A damaged file of a known format counts as readable.
bool is_readable_image(const std::filesystem::path& file);

// Goes by the header alone.
bool may_have_alpha(const std::filesystem::path& file);

// The pixels in linear light with premultiplied alpha. Whole numbers are taken as sRGB, unless a
// PNG states a gamma.
Image linear_image(ImageFile file);
inline Image read_image(const std::filesystem::path& path) {
  return linear_image(read_image_file(path, Orientation::as_shown));
}

enum class OutputFormat { exr, pfm, png };

// Goes by the extension, in either case. Throws UsageError for any other.
OutputFormat output_format(const std::filesystem::path& path);

// About the size of the file. A PNG is taken to have 8 bits, and not to shrink.
double output_bytes(const std::filesystem::path& path, const Window& size, int exr_channels);
// Throws unless there is room to write each of these once.
void require_room_for(const std::vector<std::filesystem::path>& outputs, const Window& size,
                      int exr_channels);

struct WriteOptions {
  int png_bits = 8;            // or 16
  Window window{}, display{};  // of an EXR; when empty, the image is the whole picture
  // Marks a PFM or PNG as all that is left of long work, so that no later output replaces it.
  bool only_copy = false;
  int32_t png_gamma = kSrgbGamma;
};

// How a display is to decode what the tone map gives.
int32_t png_gamma_of(ToneMap curve);

// These fill a stream. Files are written by frame/image_output.h, under a guard.
//
// Encodes a linear image with premultiplied alpha in the format that `path` asks for: EXR and PFM
// as float32, PNG with the options' gamma. PFM has no alpha.
void encode_image(std::ofstream& stream, const std::filesystem::path& path, const Image& image,
                  const WriteOptions& options);
// Encodes values from 0 to 1 that already have the options' gamma. Alpha is straight.
void encode_png(std::ostream& stream, const Image& encoded, const WriteOptions& options);

}  // namespace delray
