#include "image/image_file.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>

#include "core/allowance.h"
#include "core/draft.h"
#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "core/threads.h"
#include "image/exr.h"
#include "image/formats.h"
#include "image/tone_map.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

template <class Sample>
Image decode_levels(const ImageFile& file, const std::vector<Sample>& samples) {
  constexpr int kLargest = std::numeric_limits<Sample>::max();
  std::vector<float> linear(kLargest + 1);
  for (int i = 0; i <= kLargest; ++i) {
    const float level = float(i) / kLargest;
    linear[i] = file.png_gamma == kSrgbGamma ? srgb_to_linear(level)
                                             : std::pow(level, float(kPngUnit) / file.png_gamma);
  }

  const int channels = file.channels;
  const int colors = channels - int(has_alpha(channels));
  require_memory(Image::bytes(file.window, channels),
                 fmt::format("an image of {}x{}", file.width, file.height));
  Image image(file.width, file.height, channels);
  parallel_for(file.height, [&](int y) {
    const Sample* in = &samples[size_t(y) * file.width * channels];
    for (int c = 0; c < colors; ++c) {
      float* out = image.row(c, y);
      for (int x = 0; x < file.width; ++x) out[x] = linear[in[x * channels + c]];
    }
    if (colors == channels) return;
    for (int x = 0; x < file.width; ++x) {
      const float alpha = float(in[x * channels + colors]) / kLargest;
      image.at(colors, x, y) = alpha;
      for (int c = 0; c < colors; ++c) image.at(c, x, y) *= alpha;
    }
  });
  return image;
}

void encode_plain_exr(std::ofstream& stream, const fs::path& path, const Image& image,
                      const WriteOptions& options) {
  ExrPart part;
  const Window whole = {0, 0, image.width(), image.height()};
  part.window = options.window.width > 0 ? options.window : whole;
  part.display = options.display.width > 0 ? options.display : part.window;
  const std::string names = image.channels() >= 3 ? "RGBA" : "YA";
  std::vector<ExrPlane<const Image>> planes;
  planes.reserve(image.channels());
  for (int c = 0; c < image.channels(); ++c) planes.push_back({{names.at(c)}, &image, c});
  encode_exr(stream, path, part, planes);
}

}  // namespace

void check_image_size(const fs::path& path, int64_t width, int64_t height) {
  if (width < 1 || height < 1 || width > kMaxImageSide || height > kMaxImageSide ||
      width * height > kMaxImagePixels) {
    throw Error("{} claims {}x{} pixels; an image has 1 to {} a side and at most {} in all",
                path.string(), width, height, kMaxImageSide, kMaxImagePixels);
  }
}

void check_packed_size(const fs::path& path, int64_t width, int64_t height, double most_pixels) {
  check_image_size(path, width, height);
  if (double(width * height) > most_pixels) {
    throw Error("{} is cut short: it holds less than its {}x{} pixels", path.string(), width,
                height);
  }
}

void refuse_as_cut_short(const fs::path& path) {
  throw Error("{} is cut short: its end is missing", path.string());
}

Image image_to_read_into(const fs::path& path, int width, int height, int channels) {
  require_memory(Image::bytes({0, 0, width, height}, channels), "reading " + path.string());
  return {width, height, channels};
}

ImageFile file_to_read_into(const fs::path& path, int width, int height, int channels,
                            Storage storage) {
  const bool wide = storage == Storage::encoded_16_bit;
  const size_t samples = size_t(width) * height * channels;
  require_memory(double(samples) * (wide ? 2 : 1), "reading " + path.string());
  ImageFile file;
  file.width = width;
  file.height = height;
  file.channels = channels;
  file.window = file.display = {0, 0, width, height};
  file.storage = storage;
  file.largest = wide ? 65535 : 255;
  wide ? file.words.resize(samples) : file.bytes.resize(samples);
  return file;
}

ImageFile float_image_file(Image image) {
  ImageFile file;
  file.width = image.width();
  file.height = image.height();
  file.channels = image.channels();
  file.window = file.display = {0, 0, file.width, file.height};
  file.floats = std::move(image);
  return file;
}

Image linear_image(ImageFile file) {
  if (file.storage == Storage::encoded_8_bit) return decode_levels(file, file.bytes);
  if (file.storage == Storage::encoded_16_bit) return decode_levels(file, file.words);
  return std::move(file.floats);
}

OutputFormat output_format(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".exr") return OutputFormat::exr;
  if (extension == ".pfm") return OutputFormat::pfm;
  if (extension == ".png") return OutputFormat::png;
  throw UsageError("cannot write {}: the name must end in .exr, .png or .pfm", path.string());
}

double output_bytes(const fs::path& path, const Window& size, int exr_channels) {
  const double rows = size.height, pixels = rows * size.width;
  if (output_format(path) == OutputFormat::exr) {
    return exr_channels * (4 * pixels + 40) + 16 * rows + 1000;
  }
  return rows + (output_format(path) == OutputFormat::pfm ? 12 * pixels + 100 : 3 * pixels + 200);
}

void require_room_for(const std::vector<fs::path>& outputs, const Window& size, int exr_channels) {
  std::vector<PlannedFile> planned;
  planned.reserve(outputs.size());
  for (const fs::path& path : outputs)
    planned.push_back({path, output_bytes(path, size, exr_channels)});
  require_room(planned);
}

void encode_image(std::ofstream& stream, const fs::path& path, const Image& image,
                  const WriteOptions& options) {
  switch (output_format(path)) {
    case OutputFormat::exr:
      return encode_plain_exr(stream, path, image, options);
    case OutputFormat::pfm:
      return encode_pfm(stream, image, options.only_copy);
    case OutputFormat::png:
      return encode_png(stream, png_encoded(image, options.png_gamma), options);
  }
}

}  // namespace delray
