#include "image/image_file.h"

#include <algorithm>
#include <limits>

#include "core/error.h"
#include "core/files.h"
#include "core/threads.h"
#include "image/exr.h"
#include "image/formats.h"
#include "image/text.h"
#include "image/tone_map.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

template <class Sample>
Image decode_srgb(const ImageFile& file, const std::vector<Sample>& samples) {
  constexpr int kLargest = std::numeric_limits<Sample>::max();
  std::vector<float> linear(kLargest + 1);
  for (int i = 0; i <= kLargest; ++i) linear[i] = srgb_to_linear(float(i) / kLargest);

  const int channels = file.channels;
  const int colors = channels - int(has_alpha(channels));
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

void write_plain_exr(const fs::path& path, const Image& image, const WriteOptions& options) {
  ExrPart part;
  const Window whole = {0, 0, image.width(), image.height()};
  part.window = options.window.width > 0 ? options.window : whole;
  part.display = options.display.width > 0 ? options.display : part.window;
  const std::string names = image.channels() >= 3 ? "RGBA" : "YA";
  std::vector<ExrPlane<const Image>> planes;
  planes.reserve(image.channels());
  for (int c = 0; c < image.channels(); ++c) planes.push_back({{names.at(c)}, &image, c});
  write_exr(path, part, planes);
}

// Other programs carry our attributes over, and add their own.
bool has_only_our_attributes(const fs::path& path) {
  try {
    const ExrPart part = read_exr_parts(path).front();
    return part.text.contains(kExrProgramKey) &&
           std::all_of(part.text.begin(), part.text.end(), [](const auto& attribute) {
             return attribute.first.starts_with("delray/") || attribute.first == "type";
           });
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void check_image_size(const fs::path& path, int64_t width, int64_t height) {
  if (width < 1 || height < 1 || width > kMaxImageSide || height > kMaxImageSide ||
      width * height > kMaxImagePixels) {
    throw Error("{} claims {}x{} pixels; an image has 1 to {} a side and at most {} in all",
                path.string(), width, height, kMaxImageSide, kMaxImagePixels);
  }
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

ImageFile read_image_file(const fs::path& path, Orientation orientation) {
  if (is_exr(path)) return read_exr_picture(path);
  const std::string bytes = read_file(path);
  if (bytes.empty()) throw Error("{} is empty", path.string());
  if (bytes.starts_with("PF") || bytes.starts_with("Pf")) return decode_pfm(path, bytes);
  if (bytes.starts_with("#?")) return decode_hdr(path, bytes);
  ImageFile file = decode_with_stb(path, bytes);
  if (orientation == Orientation::as_shown && is_jpeg(bytes)) turn_upright(file, bytes);
  return file;
}

Image linear_image(ImageFile file) {
  if (file.storage == Storage::encoded_8_bit) return decode_srgb(file, file.bytes);
  if (file.storage == Storage::encoded_16_bit) return decode_srgb(file, file.words);
  return std::move(file.floats);
}

bool written_by_delray(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return false;
  if (is_exr(path)) return has_only_our_attributes(path);
  constexpr size_t kSecondChunkType = 37;
  std::string start(kSecondChunkType + kPngMark.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::streamsize(start.size()));
  if (start.starts_with("\x89PNG")) return start.ends_with(kPngMark);
  const std::vector<std::string_view> lines = split(start, '\n');
  return (lines[0] == "PF" || lines[0] == "Pf") && lines.size() > 3 && lines[2].ends_with(kPfmMark);
}

OutputFormat output_format(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".exr") return OutputFormat::exr;
  if (extension == ".pfm") return OutputFormat::pfm;
  if (extension == ".png") return OutputFormat::png;
  throw UsageError("cannot write {}: the name must end in .exr, .png or .pfm", path.string());
}

void write_image(const fs::path& path, const Image& image, const WriteOptions& options) {
  switch (output_format(path)) {
    case OutputFormat::exr:
      return write_plain_exr(path, image, options);
    case OutputFormat::pfm:
      return write_pfm(path, image);
    case OutputFormat::png:
      return write_png(path, tone_mapped(image, ToneMap::srgb), options.png_bits);
  }
}

}  // namespace delray
