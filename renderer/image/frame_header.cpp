#include "image/frame_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

bool is_frame(const ExrPart& part) { return part.text.contains(kFormatKey); }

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

Frame parse_header(const fs::path& path, const ExrPart& part) {
  Frame frame;
  HeaderReader(path, part).read_into(frame);
  frame.window = part.window;
  frame.full_width = part.display.width;
  frame.full_height = part.display.height;
  if (part.display.x != 0 || part.display.y != 0 || part.window.x < 0 || part.window.y < 0 ||
      part.window.x + part.window.width > frame.full_width ||
      part.window.y + part.window.height > frame.full_height) {
    throw Error("{}: the data window does not lie in the frame", path.string());
  }
  return frame;
}

}  // namespace delray
