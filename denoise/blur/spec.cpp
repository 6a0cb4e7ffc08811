#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "blur/blur.h"
#include "blur/kinds.h"
#include "core/error.h"
#include "core/text.h"
#include "image/image_file.h"

namespace delray {
namespace {

constexpr int kMaxPasses = 100;

int whole_number(std::string_view what, std::string_view text, int least, int most) {
  const std::optional<int> value = parse_number<int>(stripped(text));
  if (!value || *value < least || *value > most) {
    throw UsageError("{} must be a whole number from {} to {}, not \"{}\"", what, least, most,
                     text);
  }
  return *value;
}

void read_edges(std::string_view value, Blur& blur) {
  constexpr std::array<std::string_view, 3> kNames = {"clamp", "mirror", "wrap"};
  const auto* found = std::find(kNames.begin(), kNames.end(), lower_case(std::string(value)));
  if (found == kNames.end()) {
    throw UsageError("edges must be one of {}, not \"{}\"", fmt::join(kNames, ", "), value);
  }
  blur.edges = Edges(found - kNames.begin());
}

void read_rectangle(std::string_view value, Blur& blur) {
  const std::vector<std::string_view> numbers = split(value, ',');
  if (numbers.size() != 4) throw UsageError("rect must be X,Y,W,H, not \"{}\"", value);
  blur.rectangle = {whole_number("rect's X", numbers[0], -kMaxImageSide, kMaxImageSide),
                    whole_number("rect's Y", numbers[1], -kMaxImageSide, kMaxImageSide),
                    whole_number("rect's W", numbers[2], 1, kMaxImageSide),
                    whole_number("rect's H", numbers[3], 1, kMaxImageSide)};
}

struct Option {
  std::string_view name, value, summary;
  void (*read)(std::string_view value, Blur& blur);
};

constexpr std::array kOptions = {
    Option{"passes", "N", "repeat the blur",
           [](std::string_view value, Blur& blur) {
             blur.passes = whole_number("passes", value, 1, kMaxPasses);
           }},
    Option{"edges", "MODE", "clamp (default), mirror or wrap", read_edges},
    Option{"rect", "X,Y,W,H", "blur only this rectangle", read_rectangle},
    Option{"mask", "FILE", "blur only where this image is white",
           [](std::string_view value, Blur& blur) { blur.mask = value; }},
    Option{"object", "NAME", "blur only this object of the scene; may repeat",
           [](std::string_view value, Blur& blur) {
             if (std::count(blur.objects.begin(), blur.objects.end(), value) == 0) {
               blur.objects.emplace_back(value);
             }
           }},
};

template <class Table>
const auto& find_named(const Table& table, std::string_view what, std::string_view name) {
  std::vector<std::string_view> names;
  for (const auto& entry : table) {
    if (entry.name == lower_case(std::string(stripped(name)))) return entry;
    names.push_back(entry.name);
  }
  throw UsageError("there is no {} \"{}\"; choose from {}", what, name, fmt::join(names, ", "));
}

double read_size(const BlurKind& kind, std::string_view text) {
  const std::optional<double> size = parse_number<double>(stripped(text));
  if (!size || !(*size >= 0 && *size <= kMaxBlurSize) ||
      (kind.sized_by_radius && *size != std::floor(*size))) {
    throw UsageError(
        "{} from 0 to {}, not \"{}\"",
        kind.sized_by_radius ? "the radius must be a whole number" : "sigma must be a number",
        kMaxBlurSize, text);
  }
  return *size;
}

// Names and paths may hold colons, so a piece with no "=" continues the value before it.
std::vector<std::string> join_values(const std::vector<std::string_view>& pieces) {
  std::vector<std::string> options;
  for (size_t i = 2; i < pieces.size(); ++i) {
    if (options.empty() || pieces[i].contains('=')) {
      options.emplace_back(pieces[i]);
    } else {
      options.back().append(":").append(pieces[i]);
    }
  }
  return options;
}

Blur read_spec(std::string_view spec) {
  const std::vector<std::string_view> pieces = split(spec, ':');
  Blur blur;
  blur.kind = &find_named(blur_kinds(), "blur", pieces[0]);
  if (pieces.size() < 2) throw UsageError("it needs a size, as in {}:3", blur.kind->name);
  const std::string size = lower_case(std::string(pieces[1]));
  if (size.contains('=')) {
    throw UsageError("options follow the size after a colon, as in {}:3:passes=2", blur.kind->name);
  }
  const size_t cross = size.find('x');
  blur.horizontal = read_size(*blur.kind, size.substr(0, cross));
  blur.vertical = read_size(*blur.kind, size.substr(cross + 1));

  std::set<std::string_view> given;
  for (const std::string_view text : join_values(pieces)) {
    const size_t equals = text.find('=');
    const Option& option = find_named(kOptions, "option", text.substr(0, equals));
    const std::string_view value = equals == text.npos ? "" : stripped(text.substr(equals + 1));
    if (value.empty()) throw UsageError("it needs {}={}", option.name, option.value);
    if (!given.insert(option.name).second && option.name != "object") {
      throw UsageError("{} is given twice", option.name);
    }
    option.read(value, blur);
  }
  return blur;
}

}  // namespace

Blur parse_blur(std::string_view spec, const std::filesystem::path& folder) {
  try {
    Blur blur = read_spec(spec);
    if (!blur.mask.empty()) blur.mask = folder / blur.mask;
    return blur;
  } catch (const UsageError& error) {
    throw UsageError("blur \"{}\": {}", spec, error.what());
  }
}

std::string blur_help() {
  std::string help = "KIND:SIZE[:OPTION=VALUE]..., where a size of 8x2 is 8 across and 2 down";
  const auto add_line = [&](const std::string& form, std::string_view summary) {
    help += fmt::format("\n  {:<18}{}", form, summary);
  };
  for (const BlurKind& kind : blur_kinds()) {
    add_line(fmt::format("{}:{}", kind.name, kind.sized_by_radius ? "RADIUS" : "SIGMA"),
             kind.summary);
  }
  for (const Option& option : kOptions) {
    add_line(fmt::format(":{}={}", option.name, option.value), option.summary);
  }
  return help;
}

}  // namespace delray
