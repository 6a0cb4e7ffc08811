// libdeflate compresses several times faster than the zlib behind PNG libraries, and the container
// around its stream is a few chunks.

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "core/threads.h"
#include "image/deflate.h"
#include "image/formats.h"
#include "image/marks.h"

namespace delray {
namespace {

std::string big_endian(uint32_t value) {
  return {char(value >> 24U), char(value >> 16U), char(value >> 8U), char(value)};
}

void write_chunk(std::ostream& stream, std::string_view type, std::string_view data) {
  uint32_t sum = libdeflate_crc32(0, type.data(), type.size());
  sum = libdeflate_crc32(sum, data.data(), data.size());
  stream << big_endian(data.size()) << type << data << big_endian(sum);
}

// The specification asks for gAMA and cHRM beside sRGB, for decoders that don't know that chunk.
void write_encoding(std::ostream& stream, int32_t gamma) {
  constexpr std::array kWhiteAndPrimaries = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
  constexpr char kPerceptualIntent = 0;
  if (gamma == kSrgbGamma) write_chunk(stream, "sRGB", {&kPerceptualIntent, 1});
  write_chunk(stream, "gAMA",
              big_endian(gamma == kSrgbGamma ? png_gamma_of(ToneMap::gamma) : gamma));
  std::string chromaticities;
  for (const int value : kWhiteAndPrimaries) chromaticities += big_endian(value);
  write_chunk(stream, "cHRM", chromaticities);
}

void quantize_row(const Image& image, int y, int sample_bytes, uint8_t* out) {
  const int width = image.width(), step = image.channels() * sample_bytes;
  const float largest = sample_bytes == 1 ? 255 : 65535;
  for (int c = 0; c < image.channels(); ++c) {
    const float* in = image.row(c, y);
    uint8_t* first = out + c * sample_bytes;
    for (int x = 0; x < width; ++x) {
      // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and lround is slow
      const auto level = unsigned(std::min(std::max(0.0f, in[x]), 1.0f) * largest + 0.5f);
      first[x * step] = uint8_t(level >> 8U);
      first[x * step + sample_bytes - 1] = uint8_t(level);
    }
  }
}

// Each row is a filter byte, then its differences from the row above.
std::vector<uint8_t> filtered_rows(const Image& image, int sample_bytes) {
  constexpr uint8_t kUpFilter = 2;
  const size_t row_bytes = size_t(image.width()) * image.channels() * sample_bytes;
  std::vector<uint8_t> rows((row_bytes + 1) * image.height());
  parallel_blocks(image.height(), 64, [&](int begin, int end) {
    std::vector<uint8_t> above(row_bytes), own(row_bytes);
    if (begin > 0) quantize_row(image, begin - 1, sample_bytes, above.data());
    for (int y = begin; y < end; ++y) {
      quantize_row(image, y, sample_bytes, own.data());
      uint8_t* out = &rows[(row_bytes + 1) * y];
      out[0] = kUpFilter;
      std::transform(own.begin(), own.end(), above.begin(), out + 1, std::minus<>());
      own.swap(above);
    }
  });
  return rows;
}

}  // namespace

void encode_png(std::ostream& stream, const Image& encoded, const WriteOptions& options) {
  const int bits = options.png_bits;
  const std::vector<uint8_t> rows = filtered_rows(encoded, bits / 8);
  const std::string packed = deflated({reinterpret_cast<const char*>(rows.data()), rows.size()});
  const std::string_view data = packed;

  constexpr std::array<char, 4> kColorTypes = {0, 4, 2, 6};
  constexpr size_t kChunkBytes = size_t(1) << 20U;
  stream << "\x89PNG\r\n\x1a\n";
  write_chunk(stream, "IHDR",
              big_endian(encoded.width()) + big_endian(encoded.height()) +
                  std::string{char(bits), kColorTypes.at(encoded.channels() - 1), 0, 0, 0});
  write_chunk(stream, kPngMark, options.only_copy ? "1" : "");
  write_encoding(stream, options.png_gamma);
  for (size_t at = 0; at < data.size(); at += kChunkBytes) {
    write_chunk(stream, "IDAT", data.substr(at, kChunkBytes));
  }
  write_chunk(stream, "IEND", "");
}

}  // namespace delray
