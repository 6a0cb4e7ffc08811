#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIntAttribute.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>

#include <cmath>
#include <list>

#include "core/files.h"
#include "samples.h"

namespace delray::test {
namespace {

using namespace std::string_literals;

using Color = std::array<float, 3>;

// Four by four pixels, all alike.
struct Part {
  std::string id{};
  std::map<std::string, float> channels = {{"R", 0.5f}, {"G", 0.25f}, {"B", 0.125f}};
  bool ap1_chromaticities = false, aces_container = false;
  Imf::PixelType type = Imf::FLOAT;
};

Imf::Header header_of(const Part& part) {
  Imf::Header header(4, 4);
  header.setName(part.channels.begin()->first);
  header.setType(Imf::SCANLINEIMAGE);
  if (!part.id.empty()) header.insert("colorInteropID", Imf::StringAttribute(part.id));
  if (part.aces_container) header.insert("acesImageContainerFlag", Imf::IntAttribute(1));
  if (part.ap1_chromaticities) {
    addChromaticities(header,
                      {{0.713f, 0.293f}, {0.165f, 0.83f}, {0.128f, 0.044f}, {0.32168f, 0.33767f}});
  }
  for (const auto& [name, value] : part.channels) {
    const int step = name == "RY" || name == "BY" ? 2 : 1;
    header.channels().insert(name, Imf::Channel(part.type, step, step));
  }
  return header;
}

void write_pixels(Imf::OutputPart output, const Part& part) {
  std::list<std::vector<float>> floats;
  std::list<std::vector<half>> halves;
  const bool is_half = part.type == Imf::HALF;
  Imf::FrameBuffer buffer;
  for (const auto& [name, value] : part.channels) {
    char* row = is_half ? reinterpret_cast<char*>(halves.emplace_back(4, value).data())
                        : reinterpret_cast<char*>(floats.emplace_back(4, value).data());
    const int step = output.header().channels()[name].xSampling;
    buffer.insert(name, Imf::Slice(part.type, row, is_half ? 2 : 4, 0, step, step));
  }
  output.setFrameBuffer(buffer);
  output.writePixels(4);
}

ImageFile read_back(const std::vector<Part>& parts, Content content = Content::color) {
  const Scratch scratch;
  const std::filesystem::path path = scratch / "a.exr";
  {
    std::vector<Imf::Header> headers;
    std::ranges::transform(parts, std::back_inserter(headers), header_of);
    Imf::MultiPartOutputFile file(path.c_str(), headers.data(), int(headers.size()));
    for (int i = 0; i < file.parts(); ++i) write_pixels({file, i}, parts[i]);
  }
  return read_image_file(path, Orientation::as_stored, content);
}

void check(const ImageFile& file, const Color& color, int revision) {
  for (int c = 0; c < 3; ++c) CHECK(file.floats.at(c, 1, 1) == Approx(color[c]).epsilon(1e-3));
  CHECK(file.revision == revision);
}

constexpr Color kStored = {0.5f, 0.25f, 0.125f};
// These follow from the Color Interop Forum's matrices.
constexpr Color kFromAp0 = {0.92887f, 0.19291f, 0.10011f},
                kFromAp1 = {0.68667f, 0.21875f, 0.099878f};

TEST_CASE("an EXR is converted from the colour space that its ID names", "[image]") {
  const std::pair<const char*, Color> cases[] = {
      {"lin_ap0_scene", kFromAp0},
      {"lin_ap1_scene", kFromAp1},
      {"lin_p3d65_scene", {0.55624f, 0.23949f, 0.10781f}},
      {"lin_rec2020_display", {0.67423f, 0.21991f, 0.10562f}},
      {"lin_adobergb_scene", {0.59959f, 0.25f, 0.11963f}},
      {"ocio:lin_ciexyzd65_display", {1.1738f, -0.010436f, 0.10894f}},
      {"srgb_rec709_scene", {0.21404f, 0.050876f, 0.01435f}},
      {"g18_rec709_scene", {0.28717f, 0.082469f, 0.023683f}},
      {"g22_ap1_scene", {0.34077f, 0.025578f, 0.0005528f}}};
  for (const auto& [id, color] : cases) {
    CAPTURE(id);
    check(read_back({{id}}), color, 1);
    check(read_back({{id}}, Content::data), kStored, 0);
  }
  for (const char* id : {"", "lin_rec709_scene", "data", "unknown"})
    check(read_back({{id}}), kStored, 0);
  check(read_back({{"lin_ap1_scene", {{"R", 2}, {"G", 2}, {"B", 2}}}}), {2, 2, 2}, 0);

  const auto first_value = [](const Part& part) { return read_back({part}).floats.at(0, 0, 0); };
  CHECK(first_value({"g22_rec709_scene", {{"Y", 0.25f}, {"A", 0.5f}}}) ==
        Approx(std::pow(0.5, 3.2)));
  CHECK(first_value({"g22_rec709_scene", {{"Z", 0.25f}}}) == 0.25f);
}

TEST_CASE("the ACES flag comes before the ID and that before chromaticities", "[image]") {
  check(read_back({{.id = "lin_ap1_scene", .aces_container = true}}), kFromAp0, 1);
  const auto beside_ap1 = [](const char* id) {
    return read_back({{.id = id, .ap1_chromaticities = true}});
  };
  check(beside_ap1("lin_ap0_scene"), kFromAp0, 1);
  for (const char* id : {"lin_rec709_scene", "data"}) check(beside_ap1(id), kStored, 1);
  for (const char* id : {"", "unknown", "lin_ap1_scene", "studio:lin_wide_scene"}) {
    check(beside_ap1(id), kFromAp1, 0);
  }
  CHECK_THROWS_WITH(beside_ap1("ocio:acescct_ap1_scene"), ContainsSubstring("acescct"));
}

TEST_CASE("an EXR's later parts have the first part's ID unless they state their own", "[image]") {
  const Part depth = {"lin_ap1_scene", {{"Z", 1}}};
  check(read_back({depth, {}}), kFromAp1, 1);
  check(read_back({depth, {"data"}}), kStored, 0);
}

TEST_CASE("an EXR in a colour space that cannot be converted is refused", "[image]") {
  for (const char* id : {"pq_rec2020_display", "ocio:lin_awg4_scene", "studio:look", "lin"}) {
    CHECK_THROWS_WITH(read_back({{id}}), ContainsSubstring("a.exr") && ContainsSubstring(id));
    check(read_back({{id}}, Content::data), kStored, 0);
  }
}

TEST_CASE("an infinite sample stays so and spoils no other channel", "[image]") {
  const std::map<std::string, float> sun = {{"R", INFINITY}, {"G", 9}, {"B", 4}};
  check(read_back({{"lin_ap1_scene", sun}}), {INFINITY, 9, 4}, 0);
  check(read_back({{.channels = sun, .ap1_chromaticities = true}}), {INFINITY, 9, 4}, 1);
  const ImageFile chroma =
      read_back({{.channels = {{"Y", INFINITY}, {"RY", 0.5f}, {"BY", -1}}, .type = Imf::HALF}});
  check(chroma, {INFINITY, INFINITY, INFINITY}, 1);
  CHECK(chroma.largest == 65504);
  CHECK(read_back({{.type = Imf::HALF}}).largest == 65504);
  CHECK(read_back({Part{}}).largest == std::numeric_limits<float>::max());
}

TEST_CASE("a compression that is newer than the library is named", "[image]") {
  const std::string attribute = "compression\0\1\0\0\0"s;
  for (const auto& [method, name] :
       {std::pair{10, "HTJ2K256"}, {11, "HTJ2K32"}, {99, "number 99"}}) {
    if (method < Imf::NUM_COMPRESSION_METHODS) continue;
    for (const char* file : {"tiled.exr", "parts.exr"}) {
      std::string bytes = read_file(sample(file));
      bytes.at(bytes.rfind(attribute) + attribute.size()) = char(method);
      CHECK_THROWS_WITH(decoded(bytes), ContainsSubstring("/picture") && ContainsSubstring(name));
    }
  }
}

}  // namespace
}  // namespace delray::test
