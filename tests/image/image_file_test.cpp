#include "image/image_file.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/files.h"
#include "frame/image_output.h"
#include "image/exr.h"
#include "samples.h"
#include "support/catch.h"
#include "support/images.h"
#include "support/scratch.h"

namespace delray::test {
namespace {

bool written_by_delray(const std::filesystem::path& path) { return holding_of(path).ours; }

namespace fs = std::filesystem;
using namespace std::string_literals;

int level(int c, int x, int y) { return 40 + 40 * c + 4 * x + 2 * y; }

Image expected_floats(int channels) {
  return make_image(16, 12, channels, [](int c, int x, int y) { return level(c, x, y) / 256.0; });
}

Image stored_levels(const ImageFile& file) {
  return make_image(file.width, file.height, file.channels, [&](int c, int x, int y) {
    const size_t i = (y * file.width + x) * file.channels + c;
    return file.storage == Storage::encoded_8_bit ? file.bytes.at(i) : file.words.at(i) / 256.0;
  });
}

double mean_of(const Image& image, int channel) {
  double sum = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) sum += image.at(channel, x, y);
  }
  return sum / image.width() / image.height();
}

}  // namespace

TEST_CASE("images come back from EXR and PFM exactly and from PNG to the level", "[image]") {
  const Scratch scratch;
  for (int channels = 1; channels <= 4; ++channels) {
    const Image image = noise_image(19, 300, channels, channels);
    const WriteOptions options = {8, {30, -40, 19, 300}, {0, 0, 64, 64}};
    write_image(scratch / "a.exr", image, options);
    const ImageFile file = read_image_file(scratch / "a.exr");
    CHECK(largest_difference(file.floats, image) == 0);
    CHECK(file.window == options.window);
    CHECK(file.display == options.display);

    write_image(scratch / "a.pfm", image);
    const Image opaque = noise_image(19, 300, channels - int(has_alpha(channels)), channels);
    CHECK(largest_difference(read_image(scratch / "a.pfm"), opaque) == 0);

    for (const int bits : {8, 16}) {
      // Alpha is above zero here: a pixel with none has no colour to keep.
      const Image levels = make_image(
          19, 300, channels, [&](int c, int x, int y) { return 0.01 + 0.99 * image.at(c, x, y); });
      write_png(scratch / "a.png", levels, {.png_bits = bits});
      write_image(scratch / "b.png", read_image(scratch / "a.png"), {bits, {}, {}});
      CHECK(read_file(scratch / "a.png") == read_file(scratch / "b.png"));
    }
  }
}

TEST_CASE("our own files are told from other programs'", "[image]") {
  const Scratch scratch;
  for (const char* name : {"a.exr", "a.pfm", "a.png"}) {
    CAPTURE(name);
    CHECK(!written_by_delray(scratch / name));
    write_image(scratch / name, noise_image(1, 1, 3, 1));
    CHECK(written_by_delray(scratch / name));
    CHECK(!written_by_delray(scratch.write(name, read_file(scratch / name).substr(0, 8))));
  }
  for (const auto& entry : fs::directory_iterator(sample(""))) CHECK(!written_by_delray(entry));
  CHECK(!written_by_delray(scratch.write("b.pfm", "Pf\n1 1\n-1.0\n\0\0\x80\x3f"s)));
  CHECK(!written_by_delray(sample("")));

  const Image image = noise_image(1, 1, 1, 1);
  ExrPart edited;
  edited.window = edited.display = {0, 0, 1, 1};
  edited.text["Software"] = "an editor";
  write_exr(scratch / "b.exr", edited, {{"Y", &image, 0}});
  CHECK(!written_by_delray(scratch / "b.exr"));
}

TEST_CASE("PNG JPEG and TGA load as other programs save them", "[image]") {
  struct Case {
    const char* name;
    int channels;
    double tolerance;
  };
  for (const Case& own : {Case{"grey.png", 1, 0},
                          {"grey_alpha.png", 2, 0},
                          {"palette.png", 3, 0},
                          {"rgb16.png", 3, 0},
                          {"grey.jpg", 1, 2},
                          {"progressive.jpg", 3, 3},
                          {"cmyk.jpg", 3, 3},
                          {"rotated.jpg", 3, 3},
                          {"plain.tga", 3, 0},
                          {"packed.tga", 4, 0}}) {
    CAPTURE(own.name);
    const Image levels = stored_levels(read_image_file(sample(own.name), Orientation::as_shown));
    CHECK(largest_difference(levels, make_image(16, 12, own.channels, level)) <= own.tolerance);
  }
  const ImageFile keyed = read_image_file(sample("color_key.png"));
  REQUIRE(keyed.channels == 4);
  CHECK(keyed.bytes[3] == 0);
  CHECK(keyed.bytes[7] == 255);
}

TEST_CASE("the picture is found among an EXR's parts and layers", "[image]") {
  for (const char* name : {"tiled.exr", "layers.exr", "parts.exr"}) {
    CAPTURE(name);
    CHECK(largest_difference(read_image(sample(name)), expected_floats(3)) == 0);
  }
  CHECK(largest_difference(read_image(sample("aces.exr")), expected_floats(3)) < 1e-3);
  CHECK(largest_difference(read_image(sample("packed.hdr")), expected_floats(3)) < 1.0 / 256);

  const Scratch scratch;
  const Image image = noise_image(2, 2, 1, 1);
  const auto with_channels = [&](const std::vector<std::string>& names) {
    ExrPart part;
    part.window = part.display = {0, 0, 2, 2};
    std::vector<ExrPlane<const Image>> planes;
    planes.reserve(names.size());
    for (const std::string& name : names) planes.push_back({name, &image, 0});
    write_exr(scratch / "a.exr", part, planes);
    return read_image(scratch / "a.exr");
  };
  CHECK(largest_difference(with_channels({"height"}), image) == 0);
  CHECK(with_channels({"Y", "Z"}).channels() == 1);
  CHECK(with_channels({"Z", "sky.red", "sky.green", "sky.blue", "sky.alpha"}).channels() == 4);
  CHECK_THROWS_WITH(with_channels({"key.R", "key.G", "key.B", "rim.R", "rim.G", "rim.B"}),
                    ContainsSubstring("key, rim"));
  CHECK_THROWS_WITH(with_channels({"u", "v"}), ContainsSubstring("no colour"));
}

TEST_CASE("PFM headers are read as people write them", "[image]") {
  const Scratch scratch;
  const auto value = [&](const std::string& bytes) {
    return read_image(scratch.write("a.png", bytes)).at(0, 0, 0);
  };
  CHECK(value("Pf\n1 1\n-1.0\n\0\0\x80\x3f"s) == 1);
  CHECK(value("Pf\n1 1\n1.0\n\x3f\x80\0\0"s) == 1);
  CHECK(value("Pf\r\n# note\r\n1 1\r\n-2\r\n\0\0\x80\x3f"s) == 2);
  CHECK(value("Pf 1 1 -1 \n\0\0\x80\x3f"s) == 1);
  CHECK(value("Pf\n1 1\n-1\n\n\0\x80\x3f\n"s) == 1 + 10 * 0x1p-23f);
  CHECK(value("Pf\n1 2\n-1\n\0\0\0\0\0\0\x80\x3f"s) == 1);
}

TEST_CASE("HDR files are read in every orientation", "[image]") {
  const Scratch scratch;
  const auto read = [&](const std::string& size) {
    std::string bytes = "#?RGBE\r\nEXPOSURE=1\r\n\r\n" + size + "\r\n";
    for (char i = 0; i < 6; ++i) bytes += {i, 0, 0, char(136)};
    return read_image(scratch.write("a.hdr", bytes));
  };
  const auto holds = [](const Image& image, int corner, int across, int down) {
    const Image expected = make_image(
        3, 2, 3, [&](int c, int x, int y) { return c == 0 ? corner + across * x + down * y : 0; });
    return largest_difference(image, expected) == 0;
  };
  CHECK(holds(read("-Y 2 +X 3"), 0, 1, 3));
  CHECK(holds(read("+Y 2 +X 3"), 3, 1, -3));
  CHECK(holds(read("-Y 2 -X 3"), 2, -1, 3));
  CHECK(holds(read("+X 3 +Y 2"), 1, 2, -1));
  CHECK_THROWS_WITH(read("-Y 2 +Y 3"), ContainsSubstring("no size"));
}

TEST_CASE("files that are damaged or claim too much are refused by name", "[image]") {
  const Scratch scratch;
  const auto refused = [&](const std::string& bytes, const char* cause) {
    CHECK_THROWS_WITH(read_image(scratch.write("bad", bytes)),
                      ContainsSubstring("/bad") && ContainsSubstring(cause));
  };
  refused("", "empty");
  refused("<html>not found, sorry</html>", "not an EXR");
  refused("PF\n-1 4\n-1\n", "claims");
  refused("PF\n99999999999 99999999999\n-1\n", "claims");
  refused("PF\n20000 20000\n-1\nabcd", "cut short");
  refused("PF\n1 1\n0\nabcdabcdabcd", "header");
  refused("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9000 +X 9000\nabcd", "cut short");
  refused("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\0\0\0\0"s, "damaged");
  refused("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd", "not RGBE");
  refused(read_file(sample("packed.tga")).replace(12, 4, "\0\x40\0\x40"s), "cut short");
  refused(read_file(sample("tiled.exr")).insert(8, "note\0string\0\0\0\0\x76"s), "Invalid size");
  CHECK_THROWS_WITH(read_image(scratch / "none.png"), ContainsSubstring("No such file"));

  for (const auto& entry : fs::directory_iterator(sample(""))) {
    const std::string bytes = read_file(entry.path());
    CAPTURE(entry.path());
    // The last bytes of some formats are a footer that holds no pixels.
    for (size_t size = 1; size + 30 < bytes.size(); size += 23) {
      CAPTURE(size);
      CHECK_THROWS_AS(read_image(scratch.write("cut", bytes.substr(0, size))), Error);
    }
  }
}

TEST_CASE("the public sample images all load", "[image]") {
  const fs::path folder = DELRAY_SOURCE_DIR "/../shared/files";
  if (!fs::exists(folder)) {
    WARN("skipped: there is no " << folder);
    return;
  }
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".exr" && entry.path().extension() != ".hdr") continue;
    CAPTURE(entry.path());
    CHECK(mean_of(read_image(entry.path()), 0) != 0);
  }
  const Image rgb = read_image(folder / "openexr/Chromaticities/Rec709.exr");
  const Image chroma = read_image(folder / "openexr/Chromaticities/Rec709_YC.exr");
  for (int c = 0; c < 3; ++c) CHECK(mean_of(chroma, c) == Approx(mean_of(rgb, c)).epsilon(0.01));
}

}  // namespace delray::test
