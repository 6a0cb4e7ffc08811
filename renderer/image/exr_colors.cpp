// The order of precedence and the names are those of the ASWF Color Interop Forum. Its IDs have the
// form [namespace:]curve_primaries_scene, or the same with _display.

#include "image/exr_colors.h"

#include <ImfChromaticities.h>

#include <atomic>
#include <cmath>
#include <stdexcept>

#include "core/error.h"
#include "core/text.h"
#include "core/threads.h"
#include "image/tone_map.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

using Color = std::array<float, 3>;
// Imath multiplies row vectors from the left.
using Matrix = Imath::M44f;

constexpr std::pair<std::string_view, Chromaticities> kPrimaries[] = {
    {"rec709", {0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f}},
    {"ap0", {0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f}},
    {"ap1", {0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32168f, 0.33767f}},
    {"p3d65", {0.68f, 0.32f, 0.265f, 0.69f, 0.15f, 0.06f, 0.3127f, 0.329f}},
    {"rec2020", {0.708f, 0.292f, 0.17f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.329f}},
    {"adobergb", {0.64f, 0.33f, 0.21f, 0.71f, 0.15f, 0.06f, 0.3127f, 0.329f}},
    {"ciexyzd65", {1, 0, 0, 1, 0, 0, 1 / 3.0f, 1 / 3.0f}}};

// Each curve's power.
constexpr float kSrgbCurve = 0;
constexpr std::pair<std::string_view, float> kCurves[] = {
    {"lin", 1},    {"srgb", kSrgbCurve}, {"srgbe", kSrgbCurve}, {"g18", 1.8f},
    {"g22", 2.2f}, {"g24", 2.4f},        {"g26", 2.6f}};

template <class Value, size_t Count>
std::optional<Value> look_up(const std::pair<std::string_view, Value> (&table)[Count],
                             std::string_view name) {
  for (const auto& [key, value] : table) {
    if (key == name) return value;
  }
  return {};
}

struct Conversion {
  float power = 1;
  std::optional<Matrix> matrix;

  bool changes_nothing() const { return power == 1 && !matrix; }
};

Matrix white_adaptation(const Imath::V2f& from, const Imath::V2f& to) {
  const Matrix bradford(0.8951f, -0.7502f, 0.0389f, 0, 0.2664f, 1.7135f, -0.0685f, 0, -0.1614f,
                        0.0367f, 1.0296f, 0, 0, 0, 0, 1);
  const auto cones = [&](const Imath::V2f& white) {
    return Imath::V3f(white.x / white.y, 1, (1 - white.x - white.y) / white.y) * bradford;
  };
  return bradford * Matrix().setScale(cones(to) / cones(from)) * bradford.inverse();
}

// Absent when the colours are Rec. 709 already.
std::optional<Matrix> matrix_to_rec709(const fs::path& path,
                                       const std::optional<Chromaticities>& stated) {
  if (!stated) return {};
  const Chromaticities& xy = *stated;
  const Imf::Chromaticities own({xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]});
  const Imf::Chromaticities rec709;
  // A file of CIE XYZ values has no white of its own to adapt from.
  const bool is_xyz = own.red == Imath::V2f(1, 0) && own.blue == Imath::V2f(0, 0);
  try {
    Matrix matrix = Imf::RGBtoXYZ(own, 1) *
                    (is_xyz ? Matrix() : white_adaptation(own.white, rec709.white)) *
                    Imf::XYZtoRGB(rec709, 1);
    if (matrix.equalWithAbsError(Matrix(), 1e-3f)) return {};
    return matrix;
  } catch (const std::invalid_argument& error) {
    throw Error("cannot read {}: {}", path.string(), error.what());
  }
}

std::string interop_id(const ExrPart& part) {
  if (part.is_aces_container) return "lin_ap0_scene";
  const auto found = part.text.find("colorInteropID");
  return found == part.text.end() ? "" : found->second;
}

Conversion stated_conversion(const fs::path& path, const ExrPart& part, const ExrPart& first,
                             bool is_grey) {
  const std::string id = interop_id(interop_id(part).empty() ? first : part);
  const std::string name = lower_case(id.substr(id.rfind(':') + 1));
  if (name == "data") return {};
  std::optional<Chromaticities> primaries =
      part.chromaticities ? part.chromaticities : first.chromaticities;
  std::optional<float> power = 1;
  if (!name.empty() && name != "unknown") {
    const std::vector<std::string_view> words = split(name, '_');
    power = look_up(kCurves, words[0]);
    const bool well_formed =
        words.size() == 2 || (words.size() == 3 && (words[2] == "scene" || words[2] == "display"));
    if (const auto named = look_up(kPrimaries, well_formed ? words[1] : "")) primaries = named;
    if (!power || (!primaries && !is_grey)) {
      throw Error(
          "{} is in the colour space {:?}, which delray cannot convert: save it as linear Rec. "
          "709, "
          "Rec. 2020 or ACEScg",
          path.string(), id);
    }
  }
  return {*power, is_grey ? std::nullopt : matrix_to_rec709(path, primaries)};
}

// The curve applies to straight colours, and is mirrored below 0.
float decode(float value, float alpha, float power) {
  const float coverage = alpha > 0 && std::isfinite(alpha) ? alpha : 1;
  const float level = std::abs(value) / coverage;
  const float light = power == kSrgbCurve ? srgb_to_linear(level) : std::pow(level, power);
  return std::copysign(light * coverage, value);
}

Color multiply(const Color& color, const std::optional<Matrix>& matrix) {
  if (!matrix) return color;
  Color result{};
  // In doubles, so that products which overflow can't cancel to NaN.
  for (int c = 0; c < 3; ++c) {
    result[c] = float(double(color[0]) * (*matrix)[0][c] + double(color[1]) * (*matrix)[1][c] +
                      double(color[2]) * (*matrix)[2][c]);
  }
  return result;
}

Color convert(Color color, float alpha, const Conversion& conversion) {
  if (conversion.power != 1) {
    for (float& value : color) value = decode(value, alpha, conversion.power);
  }
  // The matrix would spread an infinity or a NaN to the other channels.
  const bool finite = std::ranges::all_of(color, [](float value) { return std::isfinite(value); });
  return finite ? multiply(color, conversion.matrix) : color;
}

bool differ_beyond_rounding(const Color& a, const Color& b) {
  const float tolerance = 1e-3f * std::max({std::abs(a[0]), std::abs(a[1]), std::abs(a[2])});
  for (int c = 0; c < 3; ++c) {
    const bool same = a[c] == b[c] || (std::isnan(a[c]) && std::isnan(b[c]));
    if (!same && !(std::abs(a[c] - b[c]) <= tolerance && std::isfinite(tolerance))) return true;
  }
  return false;
}

}  // namespace

bool convert_exr_colors(const fs::path& path, const ExrPart& part, const ExrPart& first,
                        Content content, Image& image) {
  const int colors = image.channels() - int(has_alpha(image.channels()));
  const bool is_grey = colors == 1;
  const Conversion conversion =
      content == Content::color ? stated_conversion(path, part, first, is_grey) : Conversion{};
  const auto former = is_grey ? std::nullopt : matrix_to_rec709(path, part.chromaticities);
  if (conversion.changes_nothing() && !former) return false;

  std::atomic<bool> revised = false;
  parallel_for(image.height(), [&](int y) {
    for (int x = 0; x < image.width(); ++x) {
      Color stored{};
      for (int c = 0; c < colors; ++c) stored[c] = image.at(c, x, y);
      const float alpha = colors < image.channels() ? image.at(colors, x, y) : 1;
      const Color color = convert(stored, alpha, conversion);
      for (int c = 0; c < colors; ++c) image.at(c, x, y) = color[c];
      if (!revised && differ_beyond_rounding(color, multiply(stored, former))) revised = true;
    }
  });
  return revised;
}

}  // namespace delray
