// A TGA is an 18-byte header, a comment, a palette, the pixels, and perhaps an extension area.
// stb_image unpacks the pixels. It misreads palettes that don't start at 0, attribute bits and rows
// that run leftwards, so those are dealt with here.

#include <stb_image.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <new>

#include "core/allowance.h"
#include "core/error.h"
#include "image/formats.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr size_t kHeaderBytes = 18;
enum Coding { kIndexed = 1, kTrueColor = 2, kGrey = 3, kPacked = 8 };

size_t little_endian(std::string_view bytes) {
  size_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) value |= size_t(uint8_t(bytes[i])) << (8 * i);
  return value;
}

struct Header {
  explicit Header(std::string_view bytes) {
    const auto field = [&](size_t at, size_t size) {
      return int(little_endian(bytes.substr(at, size)));
    };
    packed = field(2, 1) >= kPacked;
    coding = field(2, 1) - (packed ? kPacked : 0);
    first_index = field(3, 2);
    entries = field(1, 1) != 0 ? field(5, 2) : 0;
    entry_bytes = (field(7, 1) + 7) / 8;
    width = field(12, 2);
    height = field(14, 2);
    pixel_bits = field(16, 1);
    pixel_bytes = (pixel_bits + 7) / 8;
    attribute_bits = field(17, 1) % 16;
    leftwards = field(17, 1) / 16 % 2 != 0;
    color_bits = coding == kIndexed ? field(7, 1) : pixel_bits;
    palette_start = kHeaderBytes + field(0, 1);
    pixels_start = palette_start + size_t(entries) * entry_bytes;
  }

  bool packed, leftwards;
  int coding, first_index, entries, entry_bytes, width, height;
  int pixel_bits, pixel_bytes, color_bits, attribute_bits;
  size_t palette_start, pixels_start;
};

void check_header(const fs::path& path, const Header& header, size_t file_bytes) {
  constexpr std::array kDepths = {8, 15, 16, 24, 32};
  if (!std::ranges::contains(kDepths, header.color_bits) ||
      (header.coding == kIndexed && header.pixel_bits != 8 && header.pixel_bits != 16)) {
    throw Error("{} is a damaged TGA: it claims pixels of {} bits and colours of {}", path.string(),
                header.pixel_bits, header.color_bits);
  }
  // A run is a count and one pixel, and stands for up to 128.
  const double per_byte =
      header.packed ? 128.0 / (header.pixel_bytes + 1) : 1.0 / header.pixel_bytes;
  check_packed_size(path, header.width, header.height,
                    per_byte * (double(file_bytes) - double(header.pixels_start)) + 0.5);
}

using Unpacked = std::unique_ptr<uint8_t, void (*)(void*)>;

// Top row first. Pixels of one or two bytes are as stored, and wider ones are RGB or RGBA.
Unpacked unpack(const fs::path& path, std::string_view bytes, const Header& header) {
  // The stream, stb's pixels and the image's are all held at once.
  require_memory(double(bytes.size()) + (header.pixel_bytes + 4.0) * header.width * header.height,
                 "reading " + path.string());
  std::string stream(bytes.substr(0, kHeaderBytes));
  stream[0] = stream[1] = 0;
  stream[2] = char((header.pixel_bytes > 2 ? kTrueColor : kGrey) + (header.packed ? kPacked : 0));
  stream[16] = char(8 * header.pixel_bytes);
  stream += bytes.substr(header.pixels_start);
  // stb takes what lies past the end as zeros, so only its final place shows that it went there.
  const auto end = long(stream.size());
  stream.append(256, '\0');
  const std::unique_ptr<FILE, int (*)(FILE*)> file(fmemopen(stream.data(), stream.size(), "rb"),
                                                   fclose);
  if (!file) throw std::bad_alloc();
  int width = 0, height = 0;
  Unpacked pixels(stbi_load_from_file(file.get(), &width, &height, nullptr, 0), stbi_image_free);
  if (!pixels) throw Error("cannot read {} as TGA: {}", path.string(), stbi_failure_reason());
  if (ftell(file.get()) > end) refuse_as_cut_short(path);
  return pixels;
}

// Five bits each of blue, green and red from the lowest up, then one attribute bit.
std::array<uint8_t, 4> widen(const uint8_t* pair) {
  const unsigned word = pair[0] + 256U * pair[1];
  const auto level = [&](unsigned shift) { return uint8_t((word >> shift & 31U) * 255 / 31); };
  return {level(10), level(5), level(0), uint8_t(word >> 15U != 0 ? 255 : 0)};
}

std::array<uint8_t, 4> palette_color(const fs::path& path, std::string_view bytes,
                                     const Header& header, const uint8_t* pixel) {
  const int index = pixel[0] + (header.pixel_bytes == 2 ? 256 * pixel[1] : 0);
  if (index < header.first_index || index >= header.first_index + header.entries) {
    throw Error("{} is a damaged TGA: its palette has no colour {}", path.string(), index);
  }
  const auto* entry = reinterpret_cast<const uint8_t*>(bytes.data()) + header.palette_start +
                      (index - header.first_index) * header.entry_bytes;
  if (header.entry_bytes == 2) return widen(entry);
  std::array<uint8_t, 4> color{};
  std::copy_n(entry, header.entry_bytes, color.begin());
  if (header.entry_bytes > 2) std::swap(color[0], color[2]);
  return color;
}

// With the attribute, if there is room for one, as the last channel.
ImageFile read_pixels(const fs::path& path, std::string_view bytes, const Header& header) {
  const Unpacked pixels = unpack(path, bytes, header);
  const bool five_bits =
      header.color_bits == 15 || (header.color_bits == 16 && header.coding != kGrey);
  const int channels = five_bits ? header.color_bits - 12 : header.color_bits / 8;
  ImageFile file =
      file_to_read_into(path, header.width, header.height, channels, Storage::encoded_8_bit);
  const size_t count = size_t(file.width) * file.height;
  if (header.coding != kIndexed && !five_bits) {
    std::copy_n(pixels.get(), count * channels, file.bytes.begin());
    return file;
  }
  for (size_t i = 0; i < count; ++i) {
    const uint8_t* pixel = pixels.get() + i * header.pixel_bytes;
    const std::array<uint8_t, 4> color =
        header.coding == kIndexed ? palette_color(path, bytes, header, pixel) : widen(pixel);
    std::copy_n(color.begin(), channels, &file.bytes[i * channels]);
  }
  file.revision = int(header.coding == kIndexed && header.first_index != 0);
  return file;
}

void mirror(ImageFile& file) {
  for (size_t y = 0; y < size_t(file.height); ++y) {
    uint8_t* left = &file.bytes[y * file.width * file.channels];
    uint8_t* right = left + (file.width - 1) * file.channels;
    for (; left < right; left += file.channels, right -= file.channels) {
      if (!std::equal(left, left + file.channels, right)) file.revision = 1;
      std::swap_ranges(left, left + file.channels, right);
    }
  }
}

// What the extension area says of the attribute, by the format's numbers.
enum Attribute { kAbsent, kIgnorable, kUndefined, kAlpha, kPremultipliedAlpha, kNotStated };

Attribute stated_attribute(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr std::string_view kSignature = "TRUEVISION-XFILE.\0"sv;
  constexpr size_t kFooterBytes = 26, kPlaceInArea = 494;
  if (bytes.size() < kFooterBytes || !bytes.ends_with(kSignature)) return kNotStated;
  const size_t area = little_endian(bytes.substr(bytes.size() - kFooterBytes, 4));
  if (area == 0 || area + kPlaceInArea >= bytes.size()) return kNotStated;
  return Attribute(std::min<int>(uint8_t(bytes[area + kPlaceInArea]), kNotStated));
}

bool attribute_is_always(const ImageFile& file, uint8_t value) {
  for (size_t i = file.channels - 1; i < file.bytes.size(); i += file.channels) {
    if (file.bytes[i] != value) return false;
  }
  return true;
}

// Writers are careless with the header's count of attribute bits: some give 0 for a whole byte of
// alpha, and some give 1 for a bit that they never set.
bool attribute_is_alpha(const ImageFile& file, const Header& header, Attribute stated,
                        bool is_one_bit) {
  if (stated == kIgnorable || stated == kUndefined) return false;
  if (is_one_bit) {
    return header.attribute_bits > 0 && !attribute_is_always(file, 0) &&
           !attribute_is_always(file, 255);
  }
  if (header.attribute_bits > 0 || stated == kAlpha || stated == kPremultipliedAlpha) return true;
  return stated != kAbsent && !attribute_is_always(file, 0);
}

void drop_attribute(ImageFile& file) {
  size_t kept = 0;
  for (size_t i = 0; i < file.bytes.size(); i += file.channels) {
    for (int c = 0; c + 1 < file.channels; ++c) file.bytes[kept++] = file.bytes[i + c];
  }
  file.bytes.resize(kept);
  --file.channels;
}

void straighten_alpha(ImageFile& file) {
  for (size_t i = 0; i < file.bytes.size(); i += file.channels) {
    const int alpha = file.bytes[i + file.channels - 1];
    if (alpha == 0 || alpha == 255) continue;
    for (int c = 0; c + 1 < file.channels; ++c) {
      file.bytes[i + c] = uint8_t(std::min((255 * file.bytes[i + c] + alpha / 2) / alpha, 255));
    }
    file.revision = 1;
  }
}

}  // namespace

// The format has no signature. The second byte tells whether there is a palette.
bool is_tga(std::string_view bytes) {
  if (bytes.size() <= kHeaderBytes || uint8_t(bytes[1]) > 1) return false;
  const Header header(bytes);
  return header.coding >= kIndexed && header.coding <= kGrey && header.pixel_bits >= 8;
}

ImageFile decode_tga(const fs::path& path, std::string_view bytes) {
  const Header header(bytes);
  check_header(path, header, bytes.size());
  ImageFile file = read_pixels(path, bytes, header);
  if (has_alpha(file.channels)) {
    const Attribute stated = stated_attribute(bytes);
    const bool is_one_bit = header.color_bits == 16 && file.channels == 4;
    const bool is_alpha = attribute_is_alpha(file, header, stated, is_one_bit);
    // Release 0.1 took every attribute byte for alpha, and no attribute bit.
    if (is_alpha == is_one_bit) file.revision = 1;
    if (!is_alpha) drop_attribute(file);
    if (is_alpha && stated == kPremultipliedAlpha) straighten_alpha(file);
  }
  if (header.leftwards) mirror(file);
  return file;
}

}  // namespace delray
