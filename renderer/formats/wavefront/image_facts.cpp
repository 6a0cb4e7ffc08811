#include "formats/wavefront/image_facts.h"

#include <algorithm>

#include "core/vector.h"
#include "image/image_file.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// Masks, heights and normals stay as stored, whatever colour space the file names.
ImageFile read_as_data(const fs::path& file) {
  return read_image_file(file, Orientation::as_stored, Content::data);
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
