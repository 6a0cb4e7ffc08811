#include "formats/wavefront/image_facts.h"

#include <algorithm>
#include <fstream>

#include "core/error.h"
#include "core/vector.h"
#include "formats/common/paths.h"
#include "image/image_file.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPng = "\x89PNG", kExr = "v/1\x01";
constexpr std::string_view kWithoutAlpha[] = {"\xFF\xD8", "#?", "PF", "Pf"};  // JPEG, HDR, PFM

// Enough for the chunks that come before most PNGs' pixels.
std::string start_of(const fs::path& file) {
  std::string bytes(1 << 16, '\0');
  std::ifstream stream(file, std::ios::binary);
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

// Masks, heights and normals stay as stored, whatever colour space the file names.
ImageFile read_as_data(const fs::path& file) {
  return read_image_file(file, Orientation::as_stored, Content::data);
}

bool format_lacks_alpha(std::string_view start) {
  return std::ranges::any_of(kWithoutAlpha, [&](auto mark) { return start.starts_with(mark); });
}

struct Survey {
  bool any_alpha = false, is_grey = true;
  float least_alpha = 1, greatest_alpha = 0;
  Vec3d sum{};
  double count = 0, unit_vectors = 0;

  template <class Value>
  void add(const ImageFile& image, Value value) {
    const bool alpha = has_alpha(image.channels);
    const int step = image.channels >= 3 ? 1 : 0;
    any_alpha |= alpha;
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) {
        const Vec3f color{value(0, x, y), value(step, x, y), value(2 * step, x, y)};
        const float opacity = alpha ? value(image.channels - 1, x, y) : 1;
        least_alpha = std::min(least_alpha, opacity);
        greatest_alpha = std::max(greatest_alpha, opacity);
        is_grey &= color.x == color.y && color.x == color.z;
        sum += Vec3d::from(color);
        const Vec3f normal = color * 2.0f - 1.0f;
        unit_vectors += normal.z > 0.5f && std::abs(dot(normal, normal) - 1) < 0.1f;
      }
    }
    count += double(image.width) * image.height;
  }

  template <class Sample>
  void add_samples(const ImageFile& image, const std::vector<Sample>& samples) {
    add(image, [&](int c, int x, int y) {
      return samples[(size_t(y) * image.width + x) * image.channels + c] *
             (1.0f / std::numeric_limits<Sample>::max());
    });
  }

  // Normals are unit vectors that point outward. Most maps of them average to (0.5, 0.5, 1).
  bool holds_normals() const {
    const Vec3d mean = sum / count;
    return (std::abs(mean.x - 0.5) < 0.12 && std::abs(mean.y - 0.5) < 0.12 && mean.z > 0.75) ||
           (!is_grey && unit_vectors > 0.95 * count);
  }
};

}  // namespace

bool is_readable_image(const fs::path& file) {
  const std::string start = start_of(file);
  if (start.starts_with(kPng) || start.starts_with(kExr) || format_lacks_alpha(start)) return true;
  // A TGA has no mark, so one under another name shows only when it is read.
  if (extension_of(file) == ".tga") return true;
  try {
    read_as_data(file);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool may_have_alpha(const fs::path& file) {
  constexpr size_t kPngColorType = 25, kTgaDepth = 16;
  const std::string start = start_of(file);
  if (start.size() <= kPngColorType || start.starts_with(kExr)) return true;
  if (!start.starts_with(kPng)) return !format_lacks_alpha(start) && start[kTgaDepth] != 24;
  // A PNG has an alpha channel, or names its clear colours in a chunk before its pixels.
  const size_t pixels = start.find("IDAT");
  return (start[kPngColorType] & 4) != 0 || pixels == std::string::npos ||
         start.find("tRNS") < pixels;
}

ImageFacts survey_image(std::span<const fs::path> files) {
  Survey survey;
  for (const fs::path& file : files) {
    const ImageFile image = read_as_data(file);
    if (image.storage == Storage::encoded_8_bit) {
      survey.add_samples(image, image.bytes);
    } else if (image.storage == Storage::encoded_16_bit) {
      survey.add_samples(image, image.words);
    } else {
      survey.add(image, [&](int c, int x, int y) { return image.floats.at(c, x, y); });
    }
  }
  // Filtering and compression leave an even alpha a few steps off.
  constexpr float kNoise = 0.02f;
  return {.has_alpha = survey.any_alpha,
          .has_cut_out = survey.least_alpha < 1 - kNoise && survey.greatest_alpha > kNoise,
          .is_grey = survey.is_grey,
          .holds_normals = survey.holds_normals()};
}

}  // namespace delray
