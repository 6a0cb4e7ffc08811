#include "scene/bitmap.h"

#include <algorithm>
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

template <class T>
T one_channel(const T* texel, int channels, Channel channel, T opaque) {
  if (channel == Channel::a) return has_alpha(channels) ? texel[channels - 1] : opaque;
  if (channels < 3) return texel[0];
  if (channel != Channel::luminance) return texel[int(channel)];
  const double rounding = std::is_integral_v<T> ? 0.5 : 0;
  return T(0.2126 * texel[0] + 0.7152 * texel[1] + 0.0722 * texel[2] + rounding);
}

// Keeps the one or three channels that are asked for, in place.
template <class T>
int pick_channels(std::vector<T>& values, int channels, Decoding decoding, T opaque) {
  const Texels texels = decoding.texels;
  const bool chosen = decoding.channel != Channel::usual;
  const bool color = !chosen && (is_color(texels) || texels == Texels::normals);
  const int kept = color && channels >= 3 ? 3 : 1;
  if (kept == channels && !chosen) return kept;
  const bool alpha =
      (texels == Texels::opacity || texels == Texels::picture_opacity) && has_alpha(channels);
  const bool solid = texels == Texels::picture_opacity && !alpha && !is_grey(values, channels);
  T* out = values.data();
  for (const T* in = out, *end = in + values.size(); in != end; in += channels) {
    if (chosen) {
      *out++ = one_channel(in, channels, decoding.channel, opaque);
    } else if (alpha) {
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
  const bool curved = decoding.texels == Texels::color && decoding.channel != Channel::a;
  const float power = decoding.exponent * (curved ? decoding.gamma : 1);
  for (int i = 0; i < size; ++i) table[i] = std::pow(float(i) / float(size - 1), power);
  return table;
}

// The display window's pixels, which are 0 where the file has none.
std::vector<float> interleave(const ImageFile& image, Texels texels, Replaced& replaced) {
  const Window &stored = image.window, &shown = image.display;
  const float largest = largest_texel(image), lowest = texels == Texels::height ? -largest : 0;
  auto values = vector_in_huge_pages<float>(size_t(shown.width) * shown.height * image.channels);
  float* out = values.data();
  for (int64_t y = shown.y; y < int64_t(shown.y) + shown.height; ++y) {
    for (int64_t x = shown.x; x < int64_t(shown.x) + shown.width; ++x, out += image.channels) {
      const int64_t column = x - stored.x, row = y - stored.y;
      if (column < 0 || column >= stored.width || row < 0 || row >= stored.height) continue;
      bool infinite = false, undefined = false, negative = false;
      for (int c = 0; c < image.channels; ++c) {
        const float value = image.floats.at(c, int(column), int(row));
        if (value >= lowest && value <= largest) {
          out[c] = value;
        } else if (std::isnan(value)) {
          undefined = true;
        } else if (value < 0 && lowest == 0) {
          negative = true;
        } else if (std::isinf(value)) {
          out[c] = std::copysign(largest, value);
          infinite = true;
        } else {
          // A change of primaries can take a value past the file's largest.
          out[c] = std::clamp<float>(value, -limits::kMagnitude, limits::kMagnitude);
        }
      }
      replaced.infinite += int(infinite);
      replaced.undefined += int(undefined);
      replaced.negative += int(negative);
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

float largest_texel(const ImageFile& image) {
  return std::min<float>(image.largest, limits::kMagnitude);
}

Bitmap make_bitmap(ImageFile image, Decoding decoding, Replaced* replaced) {
  Bitmap bitmap;
  bitmap.width = image.width;
  bitmap.height = image.height;
  if (image.storage == Storage::encoded_8_bit) {
    bitmap.bytes = std::move(image.bytes);
    bitmap.channels = pick_channels<uint8_t>(bitmap.bytes, image.channels, decoding, 255);
    bitmap.decoded = decoding_table(256, decoding);
  } else if (image.storage == Storage::encoded_16_bit) {
    bitmap.channels = pick_channels<uint16_t>(image.words, image.channels, decoding, 65535);
    const std::vector<float> table = decoding_table(65536, decoding);
    bitmap.floats.reserve(image.words.size());
    for (const uint16_t word : image.words) bitmap.floats.push_back(table[word]);
  } else {
    if (int64_t(image.display.width) * image.display.height > kMaxImagePixels) {
      throw Error("its display window is over the limit of {} pixels", kMaxImagePixels);
    }
    bitmap.width = image.display.width;
    bitmap.height = image.display.height;
    Replaced ignored;
    bitmap.floats = interleave(image, decoding.texels, replaced ? *replaced : ignored);
    bitmap.channels = pick_channels<float>(bitmap.floats, image.channels, decoding, 1);
    if (decoding.exponent != 1) {
      for (float& value : bitmap.floats)
        value = std::fmin(std::pow(std::fmax(value, 0.0f), decoding.exponent), limits::kMagnitude);
    }
  }
  bitmap.mean = mean_of(bitmap);
  return bitmap;
}

}  // namespace delray
