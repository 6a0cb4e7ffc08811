// A PFM is "PF" or "Pf", a width, a height and a scale, then float rows from the bottom up. A
// negative scale means little-endian.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <ostream>

#include "core/error.h"
#include "core/text.h"
#include "core/threads.h"
#include "image/formats.h"
#include "image/marks.h"

namespace delray {
namespace {

constexpr bool kLittleEndian = std::endian::native == std::endian::little;
constexpr const char* kSpace = " \t\r\n";

void skip_to(std::string_view& bytes, size_t place) {
  bytes.remove_prefix(std::min(place, bytes.size()));
}

std::string_view next_word(std::string_view& bytes) {
  skip_to(bytes, bytes.find_first_not_of(kSpace));
  while (bytes.starts_with('#')) {
    skip_to(bytes, bytes.find('\n'));
    skip_to(bytes, bytes.find_first_not_of(kSpace));
  }
  const std::string_view word = bytes.substr(0, bytes.find_first_of(kSpace));
  bytes.remove_prefix(word.size());
  return word;
}

}  // namespace

ImageFile decode_pfm(const std::filesystem::path& path, std::string_view bytes) {
  const std::string_view magic = next_word(bytes);
  const auto width = parse_number<int64_t>(next_word(bytes));
  const auto height = parse_number<int64_t>(next_word(bytes));
  const auto scale = parse_number<float>(next_word(bytes));
  if (magic.size() != 2 || !width || !height || !scale || !std::isnormal(*scale)) {
    throw Error("{}: the PFM header is not PF or Pf, a width, a height and a scale", path.string());
  }
  const int channels = magic == "PF" ? 3 : 1;
  // A line end comes before the pixels.
  check_packed_size(path, *width, *height, (double(bytes.size()) - 1) / channels / sizeof(float));
  const size_t row_bytes = *width * channels * sizeof(float);
  const size_t needed = row_bytes * *height;
  // Pixel bytes can look like white space, so only the size tells how long the line end is.
  const size_t spare = bytes.size() - needed;
  const size_t line_end = bytes.substr(0, spare).find('\n');
  bytes.remove_prefix(line_end < bytes.find_first_not_of(kSpace) ? line_end + 1 : 1);

  const bool swapped = (*scale < 0) != kLittleEndian;
  const float factor = std::abs(*scale);
  Image image = image_to_read_into(path, int(*width), int(*height), channels);
  parallel_for(image.height(), [&](int y) {
    const char* row = bytes.data() + (image.height() - 1 - y) * row_bytes;
    for (int c = 0; c < channels; ++c) {
      float* out = image.row(c, y);
      for (int x = 0; x < image.width(); ++x) {
        uint32_t word = 0;
        std::memcpy(&word, row + (x * channels + c) * sizeof word, sizeof word);
        out[x] = factor * std::bit_cast<float>(swapped ? __builtin_bswap32(word) : word);
      }
    }
  });
  return float_image_file(std::move(image));
}

void encode_pfm(std::ostream& stream, const Image& image, bool only_copy) {
  const int channels = image.channels() >= 3 ? 3 : 1;
  stream << fmt::format("{}\n{} {}\n{}{}\n", channels == 3 ? "PF" : "Pf", image.width(),
                        image.height(), kLittleEndian ? "-" : "",
                        only_copy ? kPfmOnlyCopyMark : kPfmMark);
  std::vector<float> row(size_t(image.width()) * channels);
  for (int y = image.height() - 1; y >= 0; --y) {
    for (int c = 0; c < channels; ++c) {
      for (int x = 0; x < image.width(); ++x) row[x * channels + c] = image.at(c, x, y);
    }
    stream.write(reinterpret_cast<const char*>(row.data()), row.size() * sizeof(float));
  }
}

}  // namespace delray
