#include "image/frame_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/files.h"
#include "image/exr.h"
#include "image/image_file.h"
#include "image/text.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

struct Layer {
  std::string_view name;
  std::string_view suffixes;  // one letter a channel
  Image Frame::*image;
};

constexpr std::array kLayers = {
    Layer{"", "RGB", &Frame::color},
    Layer{"", "Z", &Frame::depth},
    Layer{"primal", "RGB", &Frame::primal},
    Layer{"emission", "RGB", &Frame::emission},
    Layer{"primal_variance", "RGB", &Frame::primal_variance},
    Layer{"dx", "RGB", &Frame::dx},
    Layer{"dy", "RGB", &Frame::dy},
    Layer{"dx_variance", "RGB", &Frame::dx_variance},
    Layer{"dy_variance", "RGB", &Frame::dy_variance},
    Layer{"mixed_primal", "RGB", &Frame::mixed_primal},
    Layer{"albedo", "RGB", &Frame::albedo},
    Layer{"normal", "XYZ", &Frame::normal},
    Layer{"albedo_variance", "RGB", &Frame::albedo_variance},
    Layer{"normal_variance", "XYZ", &Frame::normal_variance},
};

// In the order of the enum.
constexpr std::array<std::string_view, 5> kToneMaps = {"linear", "gamma", "reinhard", "filmic",
                                                       "srgb"};

constexpr const char* kFormatKey = "delray/format";
constexpr const char* kSeedKey = "delray/seed";
constexpr const char* kSamplesKey = "delray/samples";
constexpr const char* kToneMapKey = "delray/tonemap";
constexpr const char* kSceneHashKey = "delray/scene_hash";
constexpr std::string_view kSettingsPrefix = "delray/settings/";
constexpr std::string_view kSecondsPrefix = "delray/seconds/";

std::string channel_name(std::string_view layer, char suffix) {
  return fmt::format("{}{}{}", layer, layer.empty() ? "" : ".", suffix);
}

bool has_channel(const ExrPart& part, const std::string& channel) {
  return std::binary_search(part.channels.begin(), part.channels.end(), channel);
}

bool is_standard_layer(std::string_view name) {
  return std::any_of(kLayers.begin(), kLayers.end(),
                     [&](const Layer& layer) { return layer.name == name; });
}

std::map<std::string, std::string> header_text(const Frame& frame) {
  std::vector<std::string> ranges;
  ranges.reserve(frame.samples.size());
  for (const SampleRange& range : frame.samples) {
    ranges.push_back(fmt::format("{}:{}", range.begin, range.end));
  }
  std::map<std::string, std::string> text = {
      {kFormatKey, fmt::to_string(kFrameFormatVersion)},
      {kSeedKey, fmt::to_string(frame.seed)},
      {kSamplesKey, fmt::to_string(fmt::join(ranges, ","))},
      {"delray/spp", fmt::to_string(frame.spp())},
      {kToneMapKey, std::string(kToneMaps.at(size_t(frame.tone_map)))},
      {kSceneHashKey, frame.scene_hash}};
  for (const auto& [name, value] : frame.settings)
    text[std::string(kSettingsPrefix) + name] = value;
  for (const auto& [name, value] : frame.seconds) {
    text[std::string(kSecondsPrefix) + name] = fmt::to_string(value);
  }
  return text;
}

class HeaderReader {
 public:
  HeaderReader(const fs::path& path, const ExrPart& part) : path_(path), part_(part) {}

  void read_into(Frame& frame) const {
    if (const int version = number<int>(kFormatKey, text(kFormatKey));
        version > kFrameFormatVersion) {
      throw Error("{} has frame format {}, and this delray reads up to format {}: use a newer one",
                  path_.string(), version, kFrameFormatVersion);
    }
    frame.seed = number<uint64_t>(kSeedKey, text(kSeedKey));
    frame.samples = sample_ranges();
    frame.tone_map = tone_map();
    frame.scene_hash = text(kSceneHashKey);
    for (const auto& [key, value] : part_.text) {
      if (key.starts_with(kSettingsPrefix)) {
        frame.settings[key.substr(kSettingsPrefix.size())] = value;
      } else if (key.starts_with(kSecondsPrefix)) {
        frame.seconds[key.substr(kSecondsPrefix.size())] = number<double>(key, value);
      }
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view key) const {
    throw Error("{}: the header's {} is missing or damaged", path_.string(), key);
  }

  const std::string& text(const char* key) const {
    const auto found = part_.text.find(key);
    if (found == part_.text.end()) refuse(key);
    return found->second;
  }

  template <class Number>
  Number number(std::string_view key, std::string_view digits) const {
    const std::optional<Number> value = parse_number<Number>(digits);
    if (!value) refuse(key);
    return *value;
  }

  std::vector<SampleRange> sample_ranges() const {
    std::vector<SampleRange> ranges;
    if (text(kSamplesKey).empty()) return ranges;
    int64_t total = 0;
    for (const std::string_view piece : split(text(kSamplesKey), ',')) {
      const std::vector<std::string_view> ends = split(piece, ':');
      const SampleRange range = {number<int64_t>(kSamplesKey, ends.front()),
                                 number<int64_t>(kSamplesKey, ends.back())};
      if (ends.size() != 2 || range.begin < 0 || range.end < range.begin ||
          __builtin_add_overflow(total, range.end - range.begin, &total)) {
        refuse(kSamplesKey);
      }
      ranges.push_back(range);
    }
    return ranges;
  }

  ToneMap tone_map() const {
    const auto* found = std::find(kToneMaps.begin(), kToneMaps.end(), text(kToneMapKey));
    if (found == kToneMaps.end()) refuse(kToneMapKey);
    return ToneMap(found - kToneMaps.begin());
  }

  const fs::path& path_;
  const ExrPart& part_;
};

// Makes each of the frame's images that the file has, and says where the channels go.
std::vector<ExrPlane<Image>> make_layers(const fs::path& path, const ExrPart& part, Frame& frame) {
  std::vector<ExrPlane<Image>> planes;
  const auto make = [&](std::string_view name, std::string_view suffixes, Image& image) {
    const auto present = [&](char suffix) { return has_channel(part, channel_name(name, suffix)); };
    if (std::none_of(suffixes.begin(), suffixes.end(), present)) return;
    image = Image(part.window.width, part.window.height, int(suffixes.size()));
    for (int c = 0; c < image.channels(); ++c) {
      planes.push_back({channel_name(name, suffixes[c]), &image, c});
      if (!present(suffixes[c])) {
        throw Error("{} lacks the channel {}", path.string(), planes.back().name);
      }
    }
  };
  for (const Layer& layer : kLayers) make(layer.name, layer.suffixes, frame.*layer.image);
  for (const std::string& channel : part.channels) {
    if (!channel.ends_with(".R") && !channel.ends_with(".Y")) continue;
    const std::string name = channel.substr(0, channel.size() - 2);
    if (is_standard_layer(name) || frame.extra_layers.contains(name)) continue;
    make(name, channel.ends_with(".R") ? "RGB" : "Y", frame.extra_layers[name]);
  }
  return planes;
}

ExrPart read_header(const fs::path& path, Frame& frame) {
  if (!is_frame_file(path)) {
    // Tells of a missing or unreadable file first.
    if (!is_exr(path)) read_file(path);
    throw Error("{} is not a frame EXR written by delray", path.string());
  }
  ExrPart part = read_exr_parts(path).front();
  HeaderReader(path, part).read_into(frame);
  frame.window = part.window;
  frame.full_width = part.display.width;
  frame.full_height = part.display.height;
  if (part.display.x != 0 || part.display.y != 0 || part.window.x < 0 || part.window.y < 0 ||
      part.window.x + part.window.width > frame.full_width ||
      part.window.y + part.window.height > frame.full_height) {
    throw Error("{}: the data window does not lie in the frame", path.string());
  }
  return part;
}

}  // namespace

void write_frame(const fs::path& path, const Frame& frame, Layers layers) {
  std::vector<ExrPlane<const Image>> planes;
  const auto add = [&](std::string_view name, std::string_view suffixes, const Image& image) {
    if (image.empty()) return;
    if (image.width() != frame.window.width || image.height() != frame.window.height ||
        image.channels() != int(suffixes.size())) {
      throw Error("cannot write {}: the layer of {} does not have the frame's shape", path.string(),
                  channel_name(name, suffixes[0]));
    }
    for (int c = 0; c < image.channels(); ++c) {
      planes.push_back({channel_name(name, suffixes[c]), &image, c});
    }
  };
  if (layers == Layers::color) {
    add("", "RGB", frame.color);
  } else {
    for (const Layer& layer : kLayers) add(layer.name, layer.suffixes, frame.*layer.image);
    for (const auto& [name, image] : frame.extra_layers) {
      if (is_standard_layer(name)) {
        throw Error("cannot write {}: the layer name \"{}\" is taken", path.string(), name);
      }
      add(name, image.channels() == 1 ? "Y" : "RGB", image);
    }
  }
  ExrPart part;
  part.window = frame.window;
  part.display = {0, 0, frame.full_width, frame.full_height};
  part.text = header_text(frame);
  write_exr(path, part, planes);
}

Frame read_frame_header(const fs::path& path) {
  Frame frame;
  read_header(path, frame);
  return frame;
}

Frame read_frame(const fs::path& path) {
  Frame frame;
  const ExrPart part = read_header(path, frame);
  const std::vector<ExrPlane<Image>> planes = make_layers(path, part, frame);
  if (frame.color.empty()) throw Error("{} lacks the channels R, G and B", path.string());
  read_exr_planes(path, part, planes);
  return frame;
}

bool is_frame_file(const fs::path& path) {
  return is_exr(path) && read_exr_parts(path).front().text.contains(kFormatKey);
}

Image read_extra_layer(const fs::path& path, const std::string& name) {
  if (!is_frame_file(path)) return {};
  const ExrPart part = read_exr_parts(path).front();
  if (!has_channel(part, channel_name(name, 'R'))) return {};
  Image image(part.window.width, part.window.height, 3);
  std::vector<ExrPlane<Image>> planes;
  for (const int c : {0, 1, 2}) planes.push_back({channel_name(name, "RGB"[c]), &image, c});
  read_exr_planes(path, part, planes);
  return image;
}

void write_output(const fs::path& path, const Frame& frame, Layers layers) {
  switch (output_format(path)) {
    case OutputFormat::exr:
      return write_frame(path, frame, layers);
    case OutputFormat::pfm:
      return write_image(path, frame.color);
    case OutputFormat::png:
      return write_png(path, tone_mapped(frame.color, frame.tone_map));
  }
}

}  // namespace delray
