#include <libdeflate.h>

#include <cmath>

#include "core/files.h"
#include "frame/frame_file.h"
#include "frame/image_output.h"
#include "image/deflate.h"
#include "samples.h"
#include "support/images.h"

namespace delray::test {
namespace {

using namespace std::string_literals;

std::string big_endian(uint32_t value) {
  return {char(value >> 24U), char(value >> 16U), char(value >> 8U), char(value)};
}

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body + big_endian(libdeflate_crc32(0, body.data(), body.size()));
}

enum ColorType : char { kGrey = 0, kRgb = 2, kPalette = 3 };

// Two pixels in a row.
std::string png(char bits, ColorType type, const std::string& chunks, char interlace = 0) {
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR", big_endian(2) + big_endian(1) + std::string{bits, type, 0, 0, interlace}) +
         chunks + chunk("IEND", "");
}

std::string pixels(const std::string& row) { return chunk("IDAT", deflated('\0' + row)); }

TEST_CASE("PNGs of few bits and with keyed or interlaced pixels are expanded", "[image]") {
  CHECK(decoded(png(1, kGrey, pixels("\x40"))).bytes == Levels{0, 255});
  CHECK(decoded(png(2, kGrey, pixels("\x60"))).bytes == Levels{85, 170});
  CHECK(decoded(png(4, kGrey, chunk("tRNS", "\0\2"s) + pixels("\x12"))).bytes ==
        Levels{17, 255, 34, 0});
  CHECK(decoded(png(16, kGrey, chunk("tRNS", "\1\2") + pixels("\1\2\1\3"))).words ==
        std::vector<uint16_t>{258, 0, 259, 65535});
  const std::string palette = chunk("PLTE", "\1\2\3\4\5\6") + chunk("tRNS", "\7");
  CHECK(decoded(png(1, kPalette, palette + pixels("\x80"))).bytes ==
        Levels{4, 5, 6, 255, 1, 2, 3, 7});
  CHECK(decoded(png(8, kRgb, pixels("\1\2\3\0\4\5\6"s), 1)).bytes == Levels{1, 2, 3, 4, 5, 6});
}

TEST_CASE("no flipped bit gives a PNG other pixels", "[image]") {
  const Scratch scratch;
  for (const char* name : {"color_key.png", "palette.png"}) {
    const std::string good = read_file(sample(name));
    for (size_t bit = 0; bit < 8 * good.size(); ++bit) {
      CAPTURE(name, bit);
      std::string bad = good;
      bad[bit / 8] = char(uint8_t(bad[bit / 8]) ^ 1U << bit % 8);
      CHECK_THROWS_WITH(read_image_file(scratch.write("bad", bad)), ContainsSubstring("/bad"));
    }
  }
}

TEST_CASE("a PNG's zlib checksum counts wherever its chunks are cut", "[image]") {
  std::string stream = deflated("\0\1\2"s);
  ++stream.back();
  for (size_t cut = 0; cut <= stream.size(); ++cut) {
    const std::string data =
        chunk("IDAT", stream.substr(0, cut)) + chunk("IDAT", stream.substr(cut));
    CAPTURE(cut);
    CHECK_THROWS_WITH(decoded(png(8, kGrey, data)), ContainsSubstring("incorrect data check"));
  }
}

TEST_CASE("a PNG that claims more than it can hold is refused unread", "[image]") {
  const auto square = [](uint32_t side) {
    const std::string header = chunk("IHDR", big_endian(side) + big_endian(side) + "\x08\0\0\0\0"s);
    return decoded(png(8, kGrey, pixels("\1\2")).replace(8, header.size(), header));
  };
  CHECK_THROWS_WITH(square(16384), ContainsSubstring("holds less than its 16384x16384"));
  CHECK_THROWS_WITH(square(2000000), ContainsSubstring("claims 2000000x2000000"));
}

TEST_CASE("a PNG loads despite faults that touch no pixel", "[image]") {
  const std::string data = pixels("\1\2");
  std::string comment = chunk("tEXt", "Comment\0text"s);
  ++comment.back();
  for (const std::string& chunks :
       {chunk("iCCP", "p\0\0junk"s) + data, comment + data, data + comment,
        chunk("gAMA", big_endian(0)) + data, chunk("prVt", "?") + data, data + chunk("IDAT", ""),
        pixels("\1\2\0\3\4"s), chunk("IDAT", deflated("\0\1\2"s) + "more")}) {
    CAPTURE(chunks);
    const ImageFile file = decoded(png(8, kGrey, chunks) + "more");
    CHECK(file.bytes == Levels{1, 2});
    CHECK(file.png_gamma == kSrgbGamma);
  }
}

TEST_CASE("a PNG states its encoding for every tone map and is read back by it", "[image]") {
  struct Case {
    ToneMap curve;
    uint32_t gamma;
    double light;  // that a display shows for 0.05
  };
  std::string primaries;
  for (const int xy : {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000}) {
    primaries += big_endian(xy);
  }
  const Scratch scratch;
  Frame frame;
  frame.color = make_image(1, 1, 3, [](int, int, int) { return 0.05; });
  for (const Case& own : {Case{ToneMap::linear, 100000, 0.05},
                          {ToneMap::gamma, 45455, 0.05},
                          {ToneMap::reinhard, 45455, 0.05 / 1.05},
                          {ToneMap::filmic, 45455, std::pow(0.2387, 2.2)},
                          {ToneMap::srgb, 45455, 0.05}}) {
    CAPTURE(own.curve);
    frame.tone_map = own.curve;
    write_output(scratch / "a.png", frame);
    const std::string bytes = read_file(scratch / "a.png");
    const auto states = [&](const std::string& text) {
      return bytes.find(text) < bytes.find("IDAT");
    };
    CHECK(states(chunk("gAMA", big_endian(own.gamma))));
    CHECK(states(chunk("cHRM", primaries)));
    CHECK(states(chunk("sRGB", "\0"s)) == (own.curve == ToneMap::srgb));
    CHECK(read_image(scratch / "a.png").at(0, 0, 0) == Approx(own.light).epsilon(0.025));
  }
}

TEST_CASE("a blur of size 0 keeps a PNG's values and its gamma", "[image]") {
  const Scratch scratch;
  const int bits = GENERATE(8, 16);
  const Image ramp = make_image(256, 1, 1, [](int, int x, int) { return x / 255.0; });
  for (const int32_t gamma : {kSrgbGamma, 45455, 55556, 100000}) {
    write_png(scratch / "a.png", ramp, {.png_bits = bits, .png_gamma = gamma});
    REQUIRE(scratch.delray({"blur", "a.png", "--blur", "box:0", "-o", "b.png"}).status == 0);
    CHECK(read_file(scratch / "a.png") == read_file(scratch / "b.png"));
  }
}

}  // namespace
}  // namespace delray::test
