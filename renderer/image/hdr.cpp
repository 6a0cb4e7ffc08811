// A Radiance picture is lines of text, an empty line, a size such as "-Y 480 +X 640", and scan
// lines of four-byte pixels: red, green, blue and a shared exponent.

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "core/error.h"
#include "image/formats.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

using Pixel = std::array<uint8_t, 4>;

class Reader {
 public:
  Reader(const fs::path& path, std::string_view bytes) : path_(path), rest_(bytes) {}

  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error("{} {}", path_.string(), cause);
  }

  void require(size_t count) const {
    if (rest_.size() < count) refuse_as_cut_short(path_);
  }

  std::string_view line() {
    const std::string_view text = take(std::min(rest_.find('\n'), rest_.size()) + 1);
    return text.substr(0, text.find_first_of("\r\n"));
  }

  // A packed scan line starts with 2, 2 and its length, and holds each of the four bytes apart.
  void scan_line(std::vector<Pixel>& pixels) {
    const size_t size = pixels.size();
    const std::string mark = {2, 2, char(size >> 8U), char(size)};
    if (!can_be_packed(size) || !rest_.starts_with(mark)) {
      for (Pixel& pixel : pixels) {
        std::copy_n(take(4).begin(), 4, pixel.begin());
        if (pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1) {
          refuse("is damaged, or has the run-length coding of the earliest Radiance");
        }
      }
      return;
    }
    take(mark.size());
    for (int c = 0; c < 4; ++c) {
      for (size_t x = 0; x < size;) {
        const auto code = uint8_t(take(1)[0]);
        const bool repeats = code > 128;
        const size_t count = repeats ? code - 128 : code;
        if (count == 0 || count > size - x) refuse("is damaged: a run does not fit its scan line");
        const std::string_view values = take(repeats ? 1 : count);
        for (size_t i = 0; i < count; ++i) pixels[x++][c] = values[repeats ? 0 : i];
      }
    }
  }

  static bool can_be_packed(size_t size) { return size >= 8 && size < 32768; }

 private:
  std::string_view take(size_t count) {
    require(count);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  const fs::path& path_;
  std::string_view rest_;
};

struct Axis {
  char sign = 0, name = 0;
  int64_t size = 0;

  // The format's Y runs up.
  int place(int64_t i) const { return int((sign == '+') == (name == 'X') ? i : size - 1 - i); }
};

}  // namespace

ImageFile decode_hdr(const fs::path& path, std::string_view bytes) {
  Reader reader(path, bytes);
  for (std::string_view line = reader.line(); !line.empty(); line = reader.line()) {
    if (line.starts_with("FORMAT=") && !line.contains("rgbe")) {
      reader.refuse("is an HDR image whose FORMAT is not RGBE: convert it to RGB");
    }
  }
  Axis slow, fast;
  std::istringstream size{std::string(reader.line())};
  size >> slow.sign >> slow.name >> slow.size >> fast.sign >> fast.name >> fast.size;
  const auto is_axis = [](const Axis& axis) {
    return (axis.sign == '+' || axis.sign == '-') && (axis.name == 'X' || axis.name == 'Y');
  };
  if (!size || !is_axis(slow) || !is_axis(fast) || slow.name == fast.name) {
    reader.refuse("has no size such as -Y 480 +X 640 after its HDR header");
  }
  const bool by_rows = slow.name == 'Y';
  const int64_t width = by_rows ? fast.size : slow.size, height = by_rows ? slow.size : fast.size;
  check_image_size(path, width, height);
  // A run takes two bytes for up to 127 values.
  reader.require(slow.size * 4 * (Reader::can_be_packed(fast.size) ? fast.size / 64 : fast.size));

  std::array<float, 256> scales{};
  for (int exponent = 1; exponent < 256; ++exponent) {
    scales[exponent] = std::ldexp(1.0f, exponent - 136);
  }
  Image image = image_to_read_into(path, int(width), int(height), 3);
  std::vector<Pixel> pixels(fast.size);
  for (int64_t line = 0; line < slow.size; ++line) {
    reader.scan_line(pixels);
    for (int64_t i = 0; i < fast.size; ++i) {
      const int x = by_rows ? fast.place(i) : slow.place(line);
      const int y = by_rows ? slow.place(line) : fast.place(i);
      for (int c = 0; c < 3; ++c) image.at(c, x, y) = pixels[i][c] * scales[pixels[i][3]];
    }
  }
  ImageFile file = float_image_file(std::move(image));
  file.largest = 255 * scales.back();
  return file;
}

}  // namespace delray
