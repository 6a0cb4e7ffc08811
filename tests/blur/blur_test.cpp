#include "blur/blur.h"

#include <numeric>

#include "blur/kinds.h"
#include "core/dispatch.h"
#include "core/error.h"
#include "core/threads.h"
#include "frame/frame_file.h"
#include "frame/image_output.h"
#include "support/catch.h"
#include "support/images.h"
#include "support/scratch.h"

namespace delray::test {
namespace {

constexpr std::array<const char*, 3> kEdgeNames = {"clamp", "mirror", "wrap"};

Image blurred(Image image, const std::string& spec) {
  const Window whole = {0, 0, image.width(), image.height()};
  blur_image(image, parse_blur(spec), whole, whole);
  return image;
}

// The same through an HxWxC array with no padding.
Image blurred_interleaved(const Image& image, const std::string& spec) {
  const int width = image.width(), height = image.height(), channels = image.channels();
  std::vector<float> from(size_t(width) * height * channels), to(from.size());
  for (int i = 0; i < int(from.size()); ++i) {
    from[i] = image.at(i % channels, i / channels % width, i / channels / width);
  }
  blur_pixels(interleaved_pixels(from.data(), width, height, channels),
              interleaved_pixels(to.data(), width, height, channels), parse_blur(spec));
  return make_image(width, height, channels,
                    [&](int c, int x, int y) { return to[(y * width + x) * channels + c]; });
}

std::vector<double> kernel(const std::string& kind, double size, double reach_in_sigmas = 4) {
  const int radius = int(kind == "gaussian" ? reach_in_sigmas * size : size);
  std::vector<double> weights;
  for (int d = -radius; d <= radius; ++d) {
    weights.push_back(kind == "box" || radius == 0 ? 1
                      : kind == "stack"            ? radius + 1 - std::abs(d)
                                                   : std::exp(-d * d / (2 * size * size)));
  }
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

int inside(int i, int size, const std::string& edges) {
  if (edges == "clamp") return std::clamp(i, 0, size - 1);
  while (i < 0 || i >= size) {
    if (edges == "wrap") {
      i += i < 0 ? size : -size;
    } else {
      i = i < 0 ? -1 - i : 2 * size - 1 - i;
    }
  }
  return i;
}

Image convolved(const Image& image, const std::vector<double>& across,
                const std::vector<double>& down, const std::string& edges = "clamp") {
  const int width = image.width(), height = image.height();
  const auto sum = [&](const std::vector<double>& weights, int at, int size, auto value) {
    double total = 0;
    const int count = int(weights.size());
    for (int i = 0; i < count; ++i)
      total += weights[i] * value(inside(at + i - count / 2, size, edges));
    return total;
  };
  std::vector<double> rows(size_t(width) * height * image.channels());
  for (int i = 0; i < int(rows.size()); ++i) {
    rows[i] = sum(across, i % width, width,
                  [&](int x) { return image.at(i / width / height, x, i / width % height); });
  }
  return make_image(width, height, image.channels(), [&](int c, int x, int y) {
    return sum(down, y, height, [&](int row) { return rows[(c * height + row) * width + x]; });
  });
}

// Relative to each expected value, so that dark pixels count as much as bright ones.
double largest_ratio_error(const Image& result, const Image& expected) {
  const auto shaped = [&](auto value) {
    return make_image(result.width(), result.height(), result.channels(), value);
  };
  return largest_difference(
      shaped([&](int c, int x, int y) { return result.at(c, x, y) / expected.at(c, x, y); }),
      shaped([](int, int, int) { return 1; }));
}

Image constant(int width, int height, int channels, float value) {
  return make_image(width, height, channels, [=](int, int, int) { return value; });
}

Image part_of(const Image& image, const Window& part) {
  return make_image(part.width, part.height, image.channels(),
                    [&](int c, int x, int y) { return image.at(c, part.x + x, part.y + y); });
}

Frame frame_of(const Image& color) {
  Frame frame;
  frame.color = color;
  frame.full_width = color.width();
  frame.full_height = color.height();
  frame.window = {0, 0, color.width(), color.height()};
  return frame;
}

}  // namespace

TEST_CASE("blurs match direct convolution over twelve orders of magnitude", "[blur]") {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return int(random() % (1 + random() % (most + 1))); };
  for (int trial = 0; trial < 450; ++trial) {
    const std::string kind = std::array{"box", "stack", "gaussian"}[trial % 3];
    const std::string edges = kEdgeNames[random() % 3];
    const auto size = [&] { return kind == "gaussian" ? up_to(49) / 10.0 : up_to(100); };
    const double across = size(), down = size();
    const int width = 1 + up_to(90), height = 1 + up_to(90), channels = 1 + up_to(3);
    const Image image = make_image(width, height, channels, [&](int, int, int) {
      return (1 + random() % 1000) * (random() % 300 == 0 ? 1e4 : 1e-8);
    });
    const std::string spec = fmt::format("{}:{}x{}:edges={}", kind, across, down, edges);
    CAPTURE(spec, width, height, channels);
    const Image expected = convolved(image, kernel(kind, across), kernel(kind, down), edges);
    for (const InstructionSet set : available_instruction_sets()) {
      use_instruction_set(set);
      const Image result = blurred(image, spec);
      REQUIRE(largest_ratio_error(result, expected) < 3e-6);
      REQUIRE(largest_difference(blurred_interleaved(image, spec), result) == 0);
    }
  }
}

TEST_CASE("wide images show no seams between strips", "[blur]") {
  const Image image = noise_image(7001, 2, 3, 7);
  for (const char* edges : kEdgeNames) {
    for (const char* kind : {"box", "stack", "gaussian"}) {
      for (const int size : {2, 30}) {
        const std::string spec = fmt::format("{}:{}x1:edges={}", kind, size, edges);
        CAPTURE(spec);
        const Image result = blurred(image, spec);
        CHECK(largest_difference(
                  result, convolved(image, kernel(kind, size), kernel(kind, 1), edges)) < 5e-4);
        CHECK(largest_difference(result, blurred_interleaved(image, spec)) == 0);
      }
    }
  }
}

TEST_CASE("an image that is written past the cache comes out the same", "[blur]") {
  const Image image = noise_image(1201, 1200, 3, 8);
  const Image top = part_of(image, {0, 0, 1201, 22});
  const Window compared = {0, 0, 1201, 20};
  for (const InstructionSet set : available_instruction_sets()) {
    use_instruction_set(set);
    CHECK(largest_difference(part_of(blurred_interleaved(image, "stack:2"), compared),
                             part_of(blurred(top, "stack:2"), compared)) == 0);
  }
}

TEST_CASE("the stack blur of 1 to 7 with radius 3 is 4 at the centre", "[blur]") {
  const Image ramp = make_image(7, 1, 1, [](int, int x, int) { return x + 1; });
  CHECK(blurred(ramp, "stack:3").at(0, 3, 0) == Approx(4));
}

TEST_CASE("a Gaussian is within its stated share of the kernel's peak", "[blur]") {
  for (const double sigma : {0.4, 2.5, 4.9, 5.0, 5.3, 6.67, 7.5, 10.0, 12.4, 20.0, 33.3}) {
    const std::vector<double> weights = kernel("gaussian", sigma, 6);
    const int radius = int(weights.size() / 2), size = 2 * radius + 16;
    const double peak = weights[radius] * weights[radius];
    for (int offset = 0; offset < 14; offset += sigma < 15 ? 1 : 3) {
      const int center = radius + offset;
      Image impulse(size, size, 1);
      impulse.at(0, center, center) = 1;
      const auto weight = [&](int i) {
        return std::abs(i - center) <= radius ? weights[i - center + radius] : 0;
      };
      const Image expected =
          make_image(size, size, 1, [&](int, int x, int y) { return weight(x) * weight(y); });
      const auto error = [&](const char* kind) {
        return largest_difference(blurred(impulse, fmt::format("{}:{}", kind, sigma)), expected) /
               peak;
      };
      CAPTURE(sigma, offset);
      CHECK(error("gaussian") < 0.005);
      CHECK(error("downsample") < 0.04);
    }
  }
}

TEST_CASE("a wide Gaussian keeps the edge mode and each axis's sigma", "[blur]") {
  for (const char* edges : kEdgeNames) {
    for (const auto& [across, down] : {std::pair{9.0, 1.0}, {0.0, 14.0}, {60.0, 6.0}}) {
      for (const int size : {1, 2, 45}) {
        const Image image = noise_image(size, size + 6, 3, size);
        const std::string spec = fmt::format("gaussian:{}x{}:edges={}", across, down, edges);
        CAPTURE(spec, size);
        const Image expected =
            convolved(image, kernel("gaussian", across), kernel("gaussian", down), edges);
        CHECK(largest_difference(blurred(image, spec), expected) < 1e-3);
        CHECK(largest_difference(blurred_interleaved(image, spec), expected) < 1e-3);
      }
    }
  }
}

TEST_CASE("a constant image stays constant", "[blur]") {
  for (const BlurKind& kind : blur_kinds()) {
    for (const int size : {0, 1, 4, 9, 181, kMaxBlurSize}) {
      for (const char* edges : kEdgeNames) {
        for (const float value : {0.3f, 3e38f}) {
          const std::string spec = fmt::format("{}:{}:edges={}", kind.name, size, edges);
          CAPTURE(spec, value);
          const Image image = constant(13, 21, 1, value);
          CHECK(largest_ratio_error(blurred(image, spec), image) < (size < 1000 ? 2e-6 : 1e-4));
        }
      }
    }
  }
}

TEST_CASE("a NaN or an infinity spreads no further than the window", "[blur]") {
  for (const BlurKind& kind : blur_kinds()) {
    for (const int size : {1, 3, 5, 8, 19}) {
      for (const float bad : {NAN, INFINITY}) {
        const Image clean = noise_image(290, 281, 1, 2);
        Image image = clean;
        image.at(0, 141, 138) = bad;
        const std::string spec = fmt::format("{}:{}", kind.name, size);
        const Image result = blurred(image, spec), expected = blurred(clean, spec);
        int reach = 0;
        for (int y = 0; y < image.height(); ++y) {
          for (int x = 0; x < image.width(); ++x) {
            if (result.at(0, x, y) == expected.at(0, x, y)) continue;
            reach = std::max({reach, std::abs(x - 141), std::abs(y - 138)});
          }
        }
        CAPTURE(spec);
        CHECK(reach >= size);
        CHECK(reach <= size * (kind.sized_by_radius ? 1 : kind.name == "gaussian" ? 5 : 6));
      }
    }
  }
}

TEST_CASE("blurs give the same bits on any number of threads", "[blur]") {
  const Image image = noise_image(70, 700, 3, 3);
  for (const char* spec : {"box:2", "box:23", "stack:40", "gaussian:2", "gaussian:11"}) {
    Image one, many;
    with_threads(1, [&] { one = blurred(image, spec); });
    with_threads(7, [&] { many = blurred(image, spec); });
    CHECK(largest_difference(one, many) == 0);
  }
}

TEST_CASE("passes repeat the blur", "[blur]") {
  const Image image = noise_image(31, 17, 3, 4);
  Image expected = image;
  for (int passes = 1; passes <= 3; ++passes) {
    expected = blurred(expected, "box:4");
    CHECK(largest_difference(blurred(image, fmt::format("box:4:passes={}", passes)), expected) ==
          0);
  }
}

TEST_CASE("a rectangle is blurred as a picture of its own", "[blur]") {
  const Image image = noise_image(40, 30, 3, 5);
  const Image inner = blurred(part_of(image, {25, 4, 15, 9}), "stack:7");
  const Image expected = make_image(40, 30, 3, [&](int c, int x, int y) {
    return x >= 25 && y >= 4 && y < 13 ? inner.at(c, x - 25, y - 4) : image.at(c, x, y);
  });
  CHECK(largest_difference(blurred(image, "stack:7:rect=25,4,100,9"), expected) == 0);
  CHECK(largest_difference(blurred_interleaved(image, "stack:7:rect=25,4,15,9"), expected) == 0);
  CHECK_THROWS_WITH(blurred(image, "box:1:rect=40,0,5,5"), ContainsSubstring("outside"));

  Frame crop = frame_of(image);
  crop.window = {100, 50, 40, 30};
  crop.full_width = crop.full_height = 200;
  blur_frame(crop, parse_blur("box:3:rect=0,0,10,10"));
  blur_frame(crop, parse_blur("stack:7:rect=125,54,15,9"));
  CHECK(largest_difference(crop.color, expected) == 0);
}

TEST_CASE("a mask takes no colour from outside and leaves the outside alone", "[blur]") {
  const Scratch scratch;
  const Image mask = make_image(40, 30, 1, [](int, int x, int y) { return x + y < 30; });
  write_png(scratch / "mask.png", mask);
  const std::string spec = "stack:6:mask=" + (scratch / "mask.png").string();
  const Image noise = noise_image(40, 30, 3, 6);
  const auto with_outside = [&](float outside) {
    return make_image(40, 30, 3, [&](int c, int x, int y) {
      return mask.at(0, x, y) > 0 ? noise.at(c, x, y) : outside;
    });
  };
  const std::vector<double> weights = kernel("stack", 6);
  const Image sums = convolved(with_outside(0), weights, weights);
  const Image totals = convolved(mask, weights, weights);
  const Image expected = make_image(40, 30, 3, [&](int c, int x, int y) {
    return mask.at(0, x, y) > 0 ? sums.at(c, x, y) / totals.at(0, x, y) : 1e9f;
  });
  CHECK(largest_difference(blurred(with_outside(1e9f), spec), expected) < 1e-6);
  CHECK(largest_difference(blurred_interleaved(with_outside(1e9f), spec), expected) < 1e-6);
  CHECK(blurred(with_outside(NAN), spec).at(0, 15, 14) == Approx(expected.at(0, 15, 14)));
  CHECK_THROWS_WITH(check_blur(parse_blur(spec), {0, 0, 8, 8}, {0, 0, 8, 8}),
                    ContainsSubstring("is 40x30"));

  // A crop uses its own part of a mask of the whole picture.
  const Window part = {10, 5, 20, 20};
  Image crop = part_of(with_outside(1e9f), part);
  blur_image(crop, parse_blur(spec), part, {0, 0, 40, 30});
  CHECK(crop.at(1, 7, 7) == Approx(expected.at(1, 17, 12)));
  CHECK(crop.at(1, 8, 7) == 1e9f);
}

TEST_CASE("a bright background does not bleed in through an object's outline", "[blur]") {
  const Image coverage =
      make_image(20, 8, 1, [](int, int x, int) { return std::clamp(10.5 - x, 0.0, 1.0); });
  Frame frame = frame_of(make_image(20, 8, 3, [&](int, int x, int y) {
    return coverage.at(0, x, y) * (x % 2) + (1 - coverage.at(0, x, y)) * 1e4;
  }));
  frame.extra_layers["coverage_set:ball"] = coverage;
  const Scratch scratch;
  write_frame(scratch / "a.exr", frame);
  REQUIRE(
      scratch.delray({"blur", "a.exr", "--blur", "box:1:object=set:ball", "-o", "b.exr"}).status ==
      0);
  const Frame result = read_frame(scratch / "b.exr");
  CHECK(result.color.at(0, 8, 3) == Approx(2.0 / 3));
  CHECK(result.color.at(0, 9, 3) == Approx(0.5));
  CHECK(result.color.at(0, 11, 3) == 1e4f);
  CHECK(result.extra_layers.size() == 1);
  CHECK_THROWS_WITH(blur_frame(frame, parse_blur("box:1:object=cup")),
                    ContainsSubstring("coverage_cup"));
}

TEST_CASE("a bad blur is refused with the cause", "[blur]") {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"", "choose from box, stack"},
      {"gauss:2", "gaussian"},
      {"box", "needs a size"},
      {"box:", "whole number"},
      {"box:-1", "from 0 to"},
      {"box:1.5", "whole number"},
      {"stack:1e9", "from 0 to"},
      {"gaussian:nan", "sigma"},
      {"gaussian:1,5", "sigma"},
      {"box:1x", "whole number"},
      {"box:1x2x3", "whole number"},
      {"box:1:passes=0", "passes"},
      {"box:1,passes=2", "after a colon"},
      {"box:1:pases=2", "choose from passes"},
      {"box:1:edges=zero", "mirror"},
      {"box:1:rect=1,2,3", "X,Y,W,H"},
      {"box:1:mask", "mask=FILE"},
      {"box:1:passes=1:passes=2", "twice"}};
  for (const auto& bad : cases) {
    CHECK_THROWS_AS(parse_blur(bad.first), UsageError);
    CHECK_THROWS_WITH(parse_blur(bad.first), ContainsSubstring(bad.second));
  }
  const Blur blur = parse_blur(" Gaussian: 1.5 x 2 :edges=Wrap:mask=m.png", "scenes");
  CHECK(blur.vertical == 2);
  CHECK(blur.mask == "scenes/m.png");
}

TEST_CASE("delray blur works in linear light on premultiplied alpha and keeps the depth",
          "[blur]") {
  const Scratch scratch;
  // White, black, and a red that cannot be seen.
  const float pixels[3][4] = {{1, 1, 1, 1}, {0, 0, 0, 1}, {1, 0, 0, 0}};
  const Image image = make_image(3, 1, 4, [&](int c, int x, int) { return pixels[x][c]; });
  for (const int bits : {8, 16}) {
    write_png(scratch / "a.png", image, {.png_bits = bits});
    REQUIRE(scratch.delray({"blur", "--blur", "box:1", "a.png", "-o", "b.png"}).status == 0);
    const ImageFile result = read_image_file(scratch / "b.png");
    if (bits == 8) {
      CHECK(std::vector(result.bytes.begin() + 4, result.bytes.begin() + 8) ==
            std::vector<uint8_t>{188, 188, 188, 170});
    } else {
      CHECK(std::vector(result.words.begin() + 4, result.words.begin() + 8) ==
            std::vector<uint16_t>{48192, 48192, 48192, 43690});
    }
  }
  CHECK(scratch.delray({"blur", "a.png", "--blur", "box:-1", "-o", "c.png"}).status == 2);
  CHECK(scratch.delray({"blur", "a.png", "--blur", "box:1", "-o", "c.gif"}).status == 2);
  CHECK(scratch.delray({"blur", "a.png", "--blur", "box:1", "-o", "./a.png"}).status == 2);
  CHECK(scratch.delray({"blur", "none.png", "--blur", "box:1", "-o", "c.png"}).status == 1);
  CHECK_FALSE(std::filesystem::exists(scratch / "c.png"));
}

}  // namespace delray::test
