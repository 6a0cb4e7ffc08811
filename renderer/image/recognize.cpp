// Tells an image's format by its first bytes, whatever its file is called.

#include <fstream>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "image/exr.h"
#include "image/formats.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// A TGA has none.
enum class Mark { none, pfm, hdr, png, jpeg };

Mark mark_of(std::string_view bytes) {
  if (bytes.starts_with("PF") || bytes.starts_with("Pf")) return Mark::pfm;
  if (bytes.starts_with("#?")) return Mark::hdr;
  if (bytes.starts_with("\x89PNG")) return Mark::png;
  return bytes.starts_with("\xff\xd8") ? Mark::jpeg : Mark::none;
}

// Enough for the chunks that come before most PNGs' pixels.
std::string start_of(const fs::path& file) {
  std::string bytes(1 << 16, '\0');
  std::ifstream stream(file, std::ios::binary);
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

}  // namespace

ImageFile read_image_file(const fs::path& path, Orientation orientation, Content content) {
  return is_exr(path) ? read_exr_picture(path, content)
                      : decode_image(path, read_file(path), orientation);
}

ImageFile decode_image(const fs::path& name, std::string_view bytes, Orientation orientation) {
  if (bytes.empty()) throw Error("{} is empty", name.string());
  const Mark mark = mark_of(bytes);
  if (mark == Mark::pfm) return decode_pfm(name, bytes);
  if (mark == Mark::hdr) return decode_hdr(name, bytes);
  if (mark == Mark::png) return decode_png(name, bytes);
  if (mark == Mark::jpeg) {
    ImageFile file = decode_jpeg(name, bytes);
    if (orientation == Orientation::as_shown) turn_upright(file, bytes);
    return file;
  }
  if (is_tga(bytes)) return decode_tga(name, bytes);
  throw Error("{} is not an EXR, PFM, HDR, PNG, JPEG or TGA image", name.string());
}

bool is_readable_image(const fs::path& file) {
  if (is_exr(file) || mark_of(start_of(file)) != Mark::none) return true;
  // A TGA under another name shows only when it is read.
  if (lower_case(file.extension().string()) == ".tga") return true;
  try {
    read_image_file(file);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool may_have_alpha(const fs::path& file) {
  constexpr size_t kPngColorType = 25, kTgaDepth = 16;
  const std::string start = start_of(file);
  if (start.size() <= kPngColorType || is_exr(file)) return true;
  const Mark mark = mark_of(start);
  if (mark != Mark::png) return mark == Mark::none && start[kTgaDepth] != 24;
  // A PNG has an alpha channel, or names its clear colours in a chunk before its pixels.
  const size_t pixels = start.find("IDAT");
  return (start[kPngColorType] & 4) != 0 || pixels == std::string::npos ||
         start.find("tRNS") < pixels;
}

}  // namespace delray
