// What must not change the picture.

#include <fmt/format.h>

#include "core/dispatch.h"
#include "core/threads.h"
#include "transport/traced.h"

namespace delray::test {
namespace {

constexpr std::array kLayers = {&Frame::primal,      &Frame::emission,     &Frame::primal_variance,
                                &Frame::dx,          &Frame::dy,           &Frame::dx_variance,
                                &Frame::dy_variance, &Frame::mixed_primal, &Frame::albedo,
                                &Frame::normal,      &Frame::depth};

TestScene busy_scene() {
  const std::string material = R"({"type": "mixed", "ratio": 0.5, "bsdf0": {"type": "dielectric"},
      "bsdf1": {"type": "transparency", "alpha": 0.7,
                "base": {"type": "rough_plastic", "albedo": 0.6, "distribution": "beckmann"}}})";
  return SceneFolder().load(corner_scene(material, std::string(kLamp) + "," + kSky),
                            {"camera.resolution=[53,37]"});
}

// The largest difference in any layer over the part's window, relative to 1 + the value.
double largest_difference(const Frame& part, const Frame& whole) {
  double largest = 0;
  for (const auto layer : kLayers) {
    const Image &a = part.*layer, &b = whole.*layer;
    REQUIRE(a.channels() == b.channels());
    for (int channel = 0; channel < a.channels(); ++channel) {
      for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
          const double other = b.at(channel, x + part.window.x, y + part.window.y);
          largest =
              std::max(largest, std::abs(a.at(channel, x, y) - other) / (1 + std::abs(other)));
        }
      }
    }
  }
  return largest;
}

double mean_difference(const Image& a, const Image& b) {
  Image difference = a;
  for (int channel = 0; channel < 3; ++channel) {
    for (int y = 0; y < a.height(); ++y) {
      for (int x = 0; x < a.width(); ++x) {
        difference.at(channel, x, y) = std::abs(a.at(channel, x, y) - b.at(channel, x, y));
      }
    }
  }
  return mean_of(difference);
}

// The same samples differ by rounding alone, which is far less than other samples do.
void check_alike(const Frame& frame, const Frame& expected, const Frame& other_seed) {
  for (const auto layer : {&Frame::primal, &Frame::dx, &Frame::dy}) {
    CHECK(mean_difference(frame.*layer, expected.*layer) <
          0.05 * mean_difference(other_seed.*layer, expected.*layer));
  }
}

}  // namespace

TEST_CASE("Any number of threads gives the same bits", "[transport]") {
  for (const bool gradients : {false, true}) {
    std::vector<Frame> frames;
    for (const int threads : {1, 2, 8}) {
      with_threads(threads, [&] {
        frames.push_back(traced(TestView(busy_scene()), tracing(gradients), 9));
      });
    }
    CHECK(largest_difference(frames[1], frames[0]) == 0);
    CHECK(largest_difference(frames[2], frames[0]) == 0);
    CHECK(largest_difference(traced(TestView(busy_scene()), tracing(gradients, 1), 9), frames[0]) >
          0);
  }
}

TEST_CASE("A crop's layers equal the full frame's", "[transport]") {
  const TestView view(busy_scene());
  for (const bool gradients : {false, true}) {
    const Frame whole = traced(view, tracing(gradients), 6);
    for (const Window crop : {Window{7, 5, 30, 21}, Window{0, 0, 1, 1}, Window{40, 20, 13, 17}}) {
      TraceSettings settings = tracing(gradients);
      settings.crop = crop;
      CHECK(largest_difference(traced(view, settings, 6), whole) < 1e-6);
    }
  }
}

TEST_CASE("Passes add up to the same frame", "[transport]") {
  const TestView view(busy_scene());
  Tracer tracer(view, tracing(true));
  for (const SampleRange range : {SampleRange{0, 1}, SampleRange{1, 6}, SampleRange{6, 9}}) {
    tracer.trace(range);
  }
  CHECK(largest_difference(tracer.frame(), traced(view, tracing(true), 9)) < 1e-6);
}

TEST_CASE("A sample has its own guide, however the passes are cut", "[transport]") {
  const TestView view(
      SceneFolder().load(corner_scene(R"("wall")", kSky), {"camera.resolution=[72,60]"}));
  REQUIRE(view.quick_samples == 4);
  REQUIRE(view.sky_guide(3).region_count() < view.sky_guide(4).region_count());
  Tracer tracer(view, tracing(true));
  for (int64_t sample = 0; sample < 7; ++sample) tracer.trace({sample, sample + 1});
  Tracer uneven(view, tracing(true));
  uneven.trace({0, 1});
  uneven.trace({1, 7});
  CHECK(largest_difference(tracer.frame(), uneven.frame()) < 1e-6);
}

TEST_CASE("Every instruction set gives the same picture", "[transport]") {
  const TestView view(busy_scene());
  const Frame widest = traced(view, tracing(true), 16);
  const Frame other_seed = traced(view, tracing(true, 1), 16);
  for (const InstructionSet set : available_instruction_sets()) {
    CAPTURE(name_of(set));
    use_instruction_set(set);
    check_alike(traced(view, tracing(true), 16), widest, other_seed);
  }
}

TEST_CASE("A scene renders the same at any scale and far from the origin", "[transport]") {
  const auto frame = [](double scale, double shift, uint64_t seed) {
    const auto point = [&](double x, double y, double z) {
      return fmt::format("[{}, {}, {}]", x * scale + shift, y * scale - shift, z * scale + shift);
    };
    const auto shape = [&](const char* keys, const std::string& position, double size) {
      return fmt::format(
          R"({{{}, "transform": {{"position": {}, "scale": {}, "rotation": [5, 25, 3]}}}})", keys,
          position, size * scale);
    };
    const std::string json = fmt::format(
        R"({{"camera": {{"resolution": [40, 30],
                         "transform": {{"position": {}, "look_at": {}, "up": [0, 1, 0]}}}},
             "primitives": [{}, {}, {}, {}, {}]}})",
        point(0, 2, 4), point(0, 0, 0), shape(R"("type": "quad")", point(0, 0, 0), 50),
        shape(R"("type": "cube", "bsdf": {"type": "plastic", "albedo": 0.5})", point(-1, 0.4, 0),
              1),
        shape(R"("type": "sphere", "bsdf": {"type": "dielectric"})", point(0.8, 0.8, 0), 0.6),
        shape(R"("type": "disk")", point(0, 0.6, 1), 0.4),
        shape(R"("type": "sphere", "emission": 5)", point(1, 4, 1), 1));
    return traced(TestView(SceneFolder().load(json)), tracing(true, seed), 16);
  };
  const Frame expected = frame(1, 0, 0), other_seed = frame(1, 0, 1);
  for (const auto& [scale, shift] :
       {std::pair{1e-6, 0.0}, {1e6, 0.0}, {1.0, 1e7}, {1e-3, 1e4}, {1e-13, 0.0}, {1e13, 0.0}}) {
    CAPTURE(scale, shift);
    check_alike(frame(scale, shift, 0), expected, other_seed);
  }
}

TEST_CASE("Lenses, point lights, media and depths follow an extreme scale", "[transport]") {
  // A power of two changes no digit of any length.
  const auto frame = [](double scale) {
    const std::string json = fmt::format(
        R"({{"camera": {{"resolution": 24, "type": "thinlens", "aperture_size": {0}, "focus_distance": {3},
                         "cateye": {0}, "transform": {{"position": [0, {1}, {3}], "look_at": 0}}}},
             "primitives": [
               {{"type": "quad", "transform": {{"scale": {3}}}}},
               {{"type": "sphere", "transform": {{"scale": {1}}}, "bsdf": {{"type": "dielectric"}},
                 "int_medium": {{"type": "homogeneous", "sigma_a": {4}}}}},
               {{"type": "infinite_sphere", "emission": 0.2}},
               {{"type": "point", "power": {5}, "transform": {{"position": [{1}, {2}, 0]}}}}]}})",
        0.25 * scale, scale, 2 * scale, 4 * scale, 0.5 / scale, 50 * scale * scale);
    return traced(TestView(SceneFolder().load(json)), tracing(true), 8);
  };
  constexpr double kScale = 0x1p-46;
  const Frame expected = frame(1), tiny = frame(kScale);
  CHECK(mean_difference(tiny.primal, expected.primal) < 1e-4 * mean_of(expected.primal));
  CHECK(tiny.depth.at(0, 12, 20) / kScale == Approx(expected.depth.at(0, 12, 20)));
}

}  // namespace delray::test
