#include "image/tone_map.h"

#include "core/dispatch.h"
#include "support/catch.h"
#include "support/images.h"

namespace delray::test {

TEST_CASE("tone curves follow their formulas on every instruction set", "[image]") {
  const std::vector<float> values = {-1, 0, 1e-3f, 0.18f, 0.5f, 1, 7, INFINITY, NAN};
  const Image image =
      make_image(int(values.size()), 1, 1, [&](int, int x, int) { return values[x]; });
  const auto check = [&](ToneMap curve, double (*formula)(double)) {
    const Image expected = make_image(image.width(), 1, 1, [&](int, int x, int) {
      return values[x] > 0 ? std::min(formula(std::min(values[x], 1e20f)), 1.0) : 0.0;
    });
    CHECK(largest_difference(tone_mapped(image, curve), expected) < 1e-6);
  };
  for (const InstructionSet set : available_instruction_sets()) {
    use_instruction_set(set);
    check(ToneMap::linear, [](double v) { return v; });
    check(ToneMap::gamma, [](double v) { return std::pow(v, 1 / 2.2); });
    check(ToneMap::reinhard, [](double v) { return std::pow(v / (1 + v), 1 / 2.2); });
    check(ToneMap::filmic, [](double v) {
      const double x = std::max(v - 0.004, 0.0);
      return (6.2 * x * x + 0.5 * x) / (6.2 * x * x + 1.7 * x + 0.06);
    });
    check(ToneMap::srgb, [](double v) {
      return v < 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
    });
  }
}

}  // namespace delray::test
