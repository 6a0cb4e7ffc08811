#include "scene/bitmap.h"

#include <cmath>

#include "core/error.h"
#include "core/memory.h"
#include "scene/limits.h"

namespace delray {
namespace {

template <class T>
bool is_grey(const std::vector<T>& values, int channels) {
  for (size_t i = 0; channels >= 3 && i < values.size(); i += channels) {
    if (values[i] != values[i + 1] || values[i] != values[i + 2]) return false;
  }
  return true;
}

// Keeps the one or three channels that are asked for, in place.
template <class T>
int pick_channels(std::vector<T>& values, int channels, Texels texels, T opaque) {
  const bool color = texels == Texels::color || texels == Texels::linear_color;
  const int kept = color && channels >= 3 ? 3 : 1;
  if (kept == channels) return kept;
  const bool alpha =
      (texels == Texels::opacity || texels == Texels::picture_opacity) && has_alpha(channels);
  const bool solid = texels == Texels::picture_opacity && !alpha && !is_grey(values, channels);
  T* out = values.data();
  for (const T* in = out, *end = in + values.size(); in != end; in += channels) {
    if (alpha) {
      *out++ = in[channels - 1];
    } else if (color || channels < 3) {
      for (int c = 0; c < kept; ++c) *out++ = in[c];
    } else {
      *out++ = solid ? opaque : T((in[0] + in[1] + in[2]) / 3);
    }
  }
  values.resize(out - values.data());
  values.shrink_to_fit();
  return kept;
}

std::vector<float> decoding_table(int size, Decoding decoding) {
  std::vector<float> table(size);
  const float power = decoding.exponent * (decoding.texels == Texels::color ? 2.2f : 1);
  for (int i = 0; i < size; ++i) table[i] = std::pow(float(i) / float(size - 1), power);
  return table;
}

// The display window's pixels, which are 0 where the file has none.
std::vector<float> interleave(const ImageFile& image, Texels texels) {
  const Window &stored = image.window, &shown = image.display;
  const float lowest = texels == Texels::height ? -limits::kMagnitude : 0;
  auto values = vector_in_huge_pages<float>(size_t(shown.width) * shown.height * image.channels);
  float* out = values.data();
  for (int64_t y = shown.y; y < int64_t(shown.y) + shown.height; ++y) {
    for (int64_t x = shown.x; x < int64_t(shown.x) + shown.width; ++x, out += image.channels) {
      const int64_t column = x - stored.x, row = y - stored.y;
      if (column < 0 || column >= stored.width || row < 0 || row >= stored.height) continue;
      for (int c = 0; c < image.channels; ++c) {
        const float value = image.floats.at(c, int(column), int(row));
        if (value >= lowest && std::isfinite(value)) out[c] = std::fmin(value, limits::kMagnitude);
      }
    }
  }
  return values;
}

Vec3f mean_of(const Bitmap& bitmap) {
  const size_t count = size_t(bitmap.width) * bitmap.height;
  const int step = bitmap.channels == 3 ? 1 : 0;
  const auto value = [&](size_t i) -> double {
    return bitmap.bytes.empty() ? bitmap.floats[i] : bitmap.decoded[bitmap.bytes[i]];
  };
  Vec3d sum{};
  for (size_t i = 0; i < count * bitmap.channels; i += bitmap.channels) {
    sum += Vec3d{value(i), value(i + step), value(i + 2 * step)};
  }
  return Vec3f::from(sum / double(count));
}

}  // namespace

Bitmap make_bitmap(ImageFile image, Decoding decoding) {
  const Texels texels = decoding.texels;
  Bitmap bitmap;
  bitmap.width = image.width;
  bitmap.height = image.height;
  if (image.storage == Storage::encoded_8_bit) {
    bitmap.bytes = std::move(image.bytes);
    bitmap.channels = pick_channels<uint8_t>(bitmap.bytes, image.channels, texels, 255);
    bitmap.decoded = decoding_table(256, decoding);
  } else if (image.storage == Storage::encoded_16_bit) {
    bitmap.channels = pick_channels<uint16_t>(image.words, image.channels, texels, 65535);
    const std::vector<float> table = decoding_table(65536, decoding);
    bitmap.floats.reserve(image.words.size());
    for (const uint16_t word : image.words) bitmap.floats.push_back(table[word]);
  } else {
    if (int64_t(image.display.width) * image.display.height > kMaxImagePixels) {
      throw Error("its display window is over the limit of {} pixels", kMaxImagePixels);
    }
    bitmap.width = image.display.width;
    bitmap.height = image.display.height;
    bitmap.floats = interleave(image, texels);
    bitmap.channels = pick_channels<float>(bitmap.floats, image.channels, texels, 1);
    if (decoding.exponent != 1) {
      for (float& value : bitmap.floats)
        value = std::fmin(std::pow(std::fmax(value, 0.0f), decoding.exponent), limits::kMagnitude);
    }
  }
  bitmap.mean = mean_of(bitmap);
  return bitmap;
}

}  // namespace delray
