#include "samples.h"

namespace delray::test {
namespace {

using namespace std::string_literals;

// Two by two pixels.
struct Tga {
  char coding = 2, bits = 24, descriptor = 0x20;
  std::vector<std::string> pixels{};
  std::string palette{};
  char entry_bits = 0, first_index = 0;
  bool packed = false;
  char stated_attribute = -1;

  std::string bytes() const {
    std::string text(18, '\0');
    text[0] = 4;
    text[1] = char(!palette.empty());
    text[2] = char(coding + (packed ? 8 : 0));
    text[3] = first_index;
    text[5] = char(palette.empty() ? 0 : palette.size() / ((entry_bits + 7) / 8));
    text[7] = entry_bits;
    text[12] = text[14] = 2;
    text[16] = bits;
    text[17] = descriptor;
    text += "note" + palette;
    // A run of one, then three single pixels that cross the rows.
    text += (packed ? "\x80" : "") + pixels[0] + (packed ? "\2" : "") + pixels[1] + pixels[2] +
            pixels[3];
    if (stated_attribute < 0) return text;
    const auto area = char(text.size());
    return text + "\xef\1" + std::string(492, '\0') + stated_attribute + area +
           std::string(7, '\0') + "TRUEVISION-XFILE.\0"s;
  }
};

TEST_CASE("every kind of TGA is read from each of its four origins", "[image]") {
  const Levels colors = {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0};
  const std::vector<std::string> words = {"\0\x7c"s, "\xe0\3", "\x1f\0"s, "\0\0"s};
  const std::vector<std::string> triples = {"\0\0\xff"s, "\0\xff\0"s, "\xff\0\0"s, "\0\0\0"s};
  const auto joined = [](const auto& parts) { return parts[0] + parts[1] + parts[2] + parts[3]; };
  const std::pair<Tga, Levels> cases[] = {
      {{.pixels = triples}, colors},
      {{.pixels = triples, .palette = "unused", .entry_bits = 24}, colors},
      {{.bits = 15, .pixels = words}, colors},
      {{.bits = 16, .pixels = words}, colors},
      {{1, 8, 0, {"\0"s, "\1", "\2", "\3"}, joined(triples), 24}, colors},
      {{1, 16, 0, {"\0\0"s, "\1\0"s, "\2\0"s, "\3\0"s}, joined(words), 15}, colors},
      {{1, 8, 0, {"\4", "\5", "\6", "\7"}, joined(triples), 24, 4}, colors},
      {{3, 8, 0, {"\1", "\2", "\3", "\4"}}, {1, 2, 3, 4}},
      {{3, 16, 8, {"\1\2", "\3\4", "\5\6", "\7\7"}}, {1, 2, 3, 4, 5, 6, 7, 7}}};
  const bool packed = GENERATE(false, true);
  const unsigned leftwards = GENERATE(0, 1), downwards = GENERATE(0, 1);
  for (const auto& [upright, levels] : cases) {
    Tga tga = upright;
    tga.packed = packed;
    tga.descriptor = char(tga.descriptor % 16 + 16 * leftwards + 32 * downwards);
    for (unsigned i = 0; i < 4; ++i)
      tga.pixels[i] = upright.pixels[i ^ leftwards ^ (2 - 2 * downwards)];
    const std::string bytes = tga.bytes();
    CAPTURE(int(tga.coding), int(tga.bits), packed, leftwards, downwards);
    CHECK(decoded(bytes).bytes == levels);
    CHECK(decoded(bytes).revision == int(leftwards != 0 || tga.first_index != 0));
    CHECK_THROWS_WITH(decoded(bytes.substr(0, bytes.size() - 1)), ContainsSubstring("cut short"));
  }
}

TEST_CASE("a TGA's attribute is alpha unless the file shows that it is not", "[image]") {
  struct Case {
    char bits, attribute_bits, stated;
    std::string first, others;
    Levels first_pixel;
    int revision;
  };
  for (const Case& own : {Case{32, 8, -1, "\3\2\1\0"s, "\0\0\0\0"s, {1, 2, 3, 0}, 0},
                          {32, 0, -1, "\3\2\1\0"s, "\0\0\0\0"s, {1, 2, 3}, 1},
                          {32, 0, -1, "\3\2\1\0"s, "\0\0\0\7"s, {1, 2, 3, 0}, 0},
                          {32, 0, 0, "\3\2\1\4", "\0\0\0\7"s, {1, 2, 3}, 1},
                          {32, 8, 2, "\3\2\1\4", "\0\0\0\7"s, {1, 2, 3}, 1},
                          {32, 8, 3, "\3\2\1\4", "\0\0\0\7"s, {1, 2, 3, 4}, 0},
                          {32, 8, 4, "\3\2\1\5", "\0\0\0\7"s, {51, 102, 153, 5}, 1},
                          {16, 1, -1, "\x1f\0"s, "\0\x80"s, {0, 0, 255, 0}, 1},
                          {16, 1, -1, "\x1f\0"s, "\0\0"s, {0, 0, 255}, 0},
                          {16, 0, -1, "\x1f\0"s, "\0\x80"s, {0, 0, 255}, 0}}) {
    CAPTURE(int(own.bits), int(own.attribute_bits), int(own.stated));
    const ImageFile file = decoded(Tga{.bits = own.bits,
                                       .descriptor = char(0x20 + own.attribute_bits),
                                       .pixels = {own.first, own.others, own.others, own.others},
                                       .stated_attribute = own.stated}
                                       .bytes());
    CHECK(Levels(file.bytes.begin(), file.bytes.begin() + file.channels) == own.first_pixel);
    CHECK(file.revision == own.revision);
  }
}

TEST_CASE("a TGA pixel outside its palette is refused", "[image]") {
  CHECK_THROWS_WITH(decoded(Tga{1, 8, 0, {"\0"s, "\0"s, "\1", "\0"s}, "abc", 24}.bytes()),
                    ContainsSubstring("/picture") && ContainsSubstring("no colour 1"));
}

}  // namespace
}  // namespace delray::test
