// Gradients stay unbiased where faces coincide, glasses meet and normals fold.

#include "transport/studio.h"

namespace delray::test {
namespace {

constexpr int kBatches = 16, kSpp = 256;

// The picture's differences, each weighted by the pilot's, so that an error in contrast adds up.
double contrast(const Frame& frame, const Image& pilot) {
  double sum = 0;
  for (int y = 0; y + 1 < pilot.height(); ++y) {
    for (int x = 0; x + 1 < pilot.width(); ++x) {
      const auto add = [&](const Image& gradient, int next_x, int next_y) {
        const auto step = [&](const Image& image) {
          return pixel(image, next_x, next_y) - pixel(image, x, y);
        };
        sum += dot(gradient.empty() ? step(frame.primal) : pixel(gradient, x, y), step(pilot));
      };
      add(frame.dx, x + 1, y);
      add(frame.dy, x, y + 1);
    }
  }
  return sum;
}

// The mean of the ratios is 1, and that is known well enough to show a bias of this fraction.
void check_is_one(const std::vector<double>& ratios, double bias) {
  double sum = 0, squares = 0;
  for (const double ratio : ratios) {
    sum += ratio - 1;
    squares += (ratio - 1) * (ratio - 1);
  }
  const double error = sum / kBatches;
  const double margin = 4 * std::sqrt((squares / kBatches - error * error) / (kBatches - 1));
  CHECK(std::abs(error) < margin);
  CHECK(margin < bias);
}

void check_gradients(Studio& studio, Primitives primitives) {
  CAPTURE(primitives);
  primitives.push_back(studio.shape("quad", matte(R"({"type": "checker", "res_u": 7, "res_v": 7})"),
                                    {}, Vec3d::all(4)));
  primitives.push_back(studio.shape("cube", matte("0.6"), {0, 1, -1.5}, {4, 2, 1}));
  primitives.push_back(kWhiteSky);
  const TestView view(studio.scene(
      primitives, {.eye = {0.5, 2, 3}, .width = 2, .settings = {"integrator.max_bounces=8"}}));
  const Image pilot = traced(view, tracing(false, 999), kSpp).primal;
  std::vector<double> contrasts, means;
  for (int batch = 0; batch < kBatches; ++batch) {
    const Frame shifted = traced(view, tracing(true, batch), kSpp);
    const Frame plain = traced(view, tracing(false, 100 + batch), kSpp);
    contrasts.push_back(contrast(shifted, pilot) / contrast(plain, pilot));
    means.push_back(mean_of(shifted.mixed_primal) / mean_of(plain.primal));
  }
  check_is_one(contrasts, 0.05);
  check_is_one(means, 0.02);
}

}  // namespace

TEST_CASE("Gradients are unbiased where faces coincide", "[transport]") {
  Studio studio(kTurned);
  check_gradients(studio, {studio.shape("quad", matte("[0.9, 0.1, 0.1]"), {-0.4, 0, 0}),
                           studio.shape("disk", veil(0.5), {0.3, 0, 0}, Vec3d::all(0.6)),
                           studio.shape("quad", lamp("1"), {0.6, 0, -0.6}, Vec3d::all(0.7))});
  const std::string frosted = R"("bsdf": {"type": "rough_dielectric", "roughness": 0.3},
      "int_medium": {"type": "homogeneous", "sigma_a": [0.2, 0.9, 1.5]})";
  check_gradients(studio, {studio.shape("cube", frosted, {-0.5, 0.5, 0}),
                           studio.shape("cube", glass(1.33), {0.4, 0.4, 0}, Vec3d::all(0.8)),
                           studio.shape("sphere", glass(2), {-0.2, 0.6, 0.3}, Vec3d::all(0.4))});
}

TEST_CASE("Gradients are unbiased where normals fold", "[transport]") {
  Studio studio(kTurned);
  const std::string bump = steep_bumps(studio).back();
  for (const char* bsdf : {R"("type": "rough_plastic", "albedo": 0.6, "roughness": 0.2)",
                           R"("type": "rough_dielectric", "roughness": 0.3)"}) {
    const std::string keys = fmt::format(R"("bsdf": {{{}, {}}})", bsdf, bump);
    check_gradients(studio, {studio.shape("sphere", keys, {-0.5, 0.6, 0}, Vec3d::all(0.5)),
                             studio.shape("cube", keys, {0.5, 0.5, 0}, Vec3d::all(0.8))});
  }
}

}  // namespace delray::test
