#include "frame/header_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <type_traits>

#include "core/error.h"
#include "core/text.h"
#include "frame/batches.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFormatKey = "delray/format";
constexpr const char* kSeedKey = "delray/seed";
constexpr const char* kSamplesKey = "delray/samples";
constexpr const char* kToneMapKey = "delray/tonemap";
constexpr const char* kSceneHashKey = "delray/scene_hash";
constexpr std::string_view kSettingsPrefix = "delray/settings/";
constexpr std::string_view kSecondsPrefix = "delray/seconds/";
// Written for other programs, and never read, since they follow from the samples.
constexpr const char* kSppKey = "delray/spp";
constexpr const char* kHalfSppSetting = "half1_spp";

// A setting at its default is left out of the file, unless every traced frame states it.
enum class Stated { if_set, if_traced };

// Calls visit(name, stated, member...) for each setting, with that member of each header.
template <class Visit, class... Headers>
void for_each_setting(const Visit& visit, Headers&... header) {
  using enum Stated;
  visit("set", if_set, header.overrides...);
  visit("scene_file", if_set, header.scene_digest...);
  visit("rules", if_set, header.rules...);
  visit("integrator", if_set, header.integrator...);
  visit("sequence", if_traced, header.sequence...);
  visit("rays", if_traced, header.rays...);
  visit("bad_samples", if_traced, header.bad_samples...);
  visit("reconstruct", if_set, header.reconstruction...);
  visit("blur", if_set, header.blurs...);
  visit("masks", if_set, header.mask_folder...);
  visit("relmse", if_set, header.relmse...);
  visit("unfinished", if_set, header.unfinished...);
  visit("goal_samples", if_set, header.goal.samples...);
  visit("goal_seconds", if_set, header.goal.seconds...);
  visit("goal_error", if_set, header.goal.target_error...);
  visit("error_checks", if_set, header.error_checks...);
  visit("method", if_set, header.study.method...);
  visit("threads", if_set, header.study.threads...);
  visit("build", if_set, header.study.build...);
  visit("ingredients", if_set, header.study.ingredients...);
}

struct Stage {
  std::string_view name;
  std::optional<double> StageSeconds::* seconds;
};

constexpr std::array kStages = {
    Stage{"load", &StageSeconds::load}, Stage{"render", &StageSeconds::render},
    Stage{"reconstruct", &StageSeconds::reconstruct}, Stage{"post", &StageSeconds::post}};

// Each in the order of its enum.
constexpr std::array<std::string_view, 2> kIntegratorNames = {"gradient", "path"};
constexpr std::array<std::string_view, 3> kSequenceNames = {"plain", "batches", "reference"};

const auto& names_of(Integrator /*any*/) { return kIntegratorNames; }
const auto& names_of(Sequence /*any*/) { return kSequenceNames; }
const auto& names_of(ToneMap /*any*/) { return kToneMapNames; }

// Between the items of a list.
template <class Item>
constexpr char kSeparator = std::is_same_v<Item, std::string> ? '\n' : ',';

// Each type has a `spelled` and a `read`. The second returns whether the text was sound.

template <class Value>
std::string spelled(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return std::string(names_of(value).at(size_t(value)));
  } else {
    return fmt::to_string(value);
  }
}

template <class Value>
bool read(std::string_view text, Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    const auto& names = names_of(value);
    const auto* found = std::ranges::find(names, text);
    if (found != names.end()) value = Value(found - names.begin());
    return found != names.end();
  } else if constexpr (std::is_arithmetic_v<Value>) {
    const std::optional<Value> number = parse_number<Value>(text);
    value = number.value_or(value);
    return number.has_value();
  } else {
    value = text;
    return true;
  }
}

template <class First, class Second>
bool read_pair(std::string_view text, char separator, First& first, Second& second) {
  const std::vector<std::string_view> pair = split(text, separator);
  return pair.size() == 2 && read(pair[0], first) && read(pair[1], second);
}

std::string spelled(const fs::path& path) { return path.string(); }

// A flag is set by being there.
std::string spelled(bool /*set*/) { return "yes"; }
bool read(std::string_view /*text*/, bool& flag) { return flag = true; }

std::string spelled(const Release& release) {
  return fmt::format("{}.{}", release.major, release.minor);
}
bool read(std::string_view text, Release& release) {
  return read_pair(text, '.', release.major, release.minor);
}

std::string spelled(const SampleRange& range) {
  return fmt::format("{}:{}", range.begin, range.end);
}
bool read(std::string_view text, SampleRange& range) {
  return read_pair(text, ':', range.begin, range.end) && range.begin >= 0 &&
         range.begin <= range.end;
}

std::string spelled(const ErrorCheck& check) {
  return fmt::format("{}:{}", check.spp, check.error);
}
bool read(std::string_view text, ErrorCheck& check) {
  return read_pair(text, ':', check.spp, check.error);
}

template <class Value>
std::string spelled(const std::optional<Value>& value) {
  return spelled(*value);
}
template <class Value>
bool read(std::string_view text, std::optional<Value>& result) {
  Value value{};
  if (!read(text, value)) return false;
  result = std::move(value);
  return true;
}

template <class Item>
std::string spelled(const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) text += spelled(item) + kSeparator<Item>;
  if (!text.empty()) text.pop_back();
  return text;
}
template <class Item>
bool read(std::string_view text, std::vector<Item>& result) {
  if (text.empty()) return true;
  std::vector<Item> items;
  for (const std::string_view piece : split(text, kSeparator<Item>)) {
    if (!read(piece, items.emplace_back())) return false;
  }
  result = std::move(items);
  return true;
}

[[noreturn]] void refuse(const fs::path& path, std::string_view key) {
  throw Error("{}: the header's {} is missing or damaged", path.string(), key);
}

template <class Value>
void read_required(const fs::path& path, const ExrPart& part, const std::string& key,
                   Value& value) {
  const auto found = part.text.find(key);
  if (found == part.text.end() || !read(found->second, value)) refuse(path, key);
}

bool can_be_counted(const std::vector<SampleRange>& samples) {
  int64_t total = 0;
  return std::ranges::none_of(samples, [&](const SampleRange& range) {
    return __builtin_add_overflow(total, range.end - range.begin, &total);
  });
}

void read_settings(std::map<std::string, std::string> settings, FrameHeader& header) {
  for_each_setting(
      [&](const char* name, Stated, auto& value) {
        const auto found = settings.find(name);
        if (found != settings.end() && read(found->second, value)) settings.erase(found);
      },
      header);
  settings.erase(kHalfSppSetting);
  header.unknown_settings = std::move(settings);
}

void set_seconds(StageSeconds& seconds, const std::string& name, double value) {
  if (const auto* stage = std::ranges::find(kStages, name, &Stage::name); stage != kStages.end()) {
    seconds.*stage->seconds = value;
  } else {
    seconds.unknown[name] = value;
  }
}

}  // namespace

bool is_frame(const ExrPart& part) { return part.text.contains(kFormatKey); }

std::string_view name_of(Integrator integrator) { return kIntegratorNames.at(size_t(integrator)); }

std::map<std::string, std::string> settings_text(const FrameHeader& header) {
  std::map<std::string, std::string> settings = header.unknown_settings;
  const FrameHeader defaults;
  for_each_setting(
      [&](const char* name, Stated stated, const auto& value, const auto& usual) {
        if (value != usual) {
          settings[name] = spelled(value);
        } else if (stated == Stated::if_traced && header.integrator) {
          settings.try_emplace(name, spelled(value));
        }
      },
      header, defaults);
  if (header.sequence != Sequence::plain) {
    settings[kHalfSppSetting] = spelled(half_spp(header.samples, 0));
  }
  return settings;
}

std::map<std::string, double> seconds_by_stage(const FrameHeader& header) {
  std::map<std::string, double> seconds = header.seconds.unknown;
  for (const Stage& stage : kStages) {
    if (const auto value = header.seconds.*stage.seconds) seconds[std::string(stage.name)] = *value;
  }
  return seconds;
}

ExrPart exr_header(const FrameHeader& header) {
  ExrPart part;
  part.window = header.window;
  part.display = header.display();
  part.text = {{kFormatKey, spelled(kFrameFormatVersion)}, {kSeedKey, spelled(header.seed)},
               {kSamplesKey, spelled(header.samples)},     {kSppKey, spelled(header.spp())},
               {kToneMapKey, spelled(header.tone_map)},    {kSceneHashKey, header.scene_hash}};
  for (const auto& [name, value] : settings_text(header)) {
    part.text[std::string(kSettingsPrefix) + name] = value;
  }
  for (const auto& [name, value] : seconds_by_stage(header)) {
    part.text[std::string(kSecondsPrefix) + name] = spelled(value);
  }
  return part;
}

FrameHeader parse_header(const fs::path& path, const ExrPart& part) {
  int version = 0;
  read_required(path, part, kFormatKey, version);
  if (version > kFrameFormatVersion) {
    throw Error("{} has frame format {}, and this delray reads up to format {}: use a newer one",
                path.string(), version, kFrameFormatVersion);
  }
  FrameHeader header;
  read_required(path, part, kSeedKey, header.seed);
  read_required(path, part, kSamplesKey, header.samples);
  if (!can_be_counted(header.samples)) refuse(path, kSamplesKey);
  read_required(path, part, kToneMapKey, header.tone_map);
  read_required(path, part, kSceneHashKey, header.scene_hash);

  std::map<std::string, std::string> settings;
  for (const auto& [key, text] : part.text) {
    if (key.starts_with(kSettingsPrefix)) {
      settings[key.substr(kSettingsPrefix.size())] = text;
    } else if (key.starts_with(kSecondsPrefix)) {
      double seconds = 0;
      read_required(path, part, key, seconds);
      set_seconds(header.seconds, key.substr(kSecondsPrefix.size()), seconds);
    }
  }
  read_settings(std::move(settings), header);

  header.window = part.window;
  header.full_width = part.display.width;
  header.full_height = part.display.height;
  if (part.display.x != 0 || part.display.y != 0 || part.window.x < 0 || part.window.y < 0 ||
      part.window.x + part.window.width > header.full_width ||
      part.window.y + part.window.height > header.full_height) {
    throw Error("{}: the data window does not lie in the frame", path.string());
  }
  return header;
}

}  // namespace delray
