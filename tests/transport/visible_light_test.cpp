#include "transport/visible_light.h"

#include "transport/traced.h"

namespace delray::test {

TEST_CASE("The expected emission is what camera rays converge to", "[transport]") {
  const std::string camera = GENERATE(
      R"("reconstruction_filter": "tent")", R"("reconstruction_filter": "box")",
      R"("reconstruction_filter": "gaussian", "type": "thinlens", "aperture_size": 0.3, "cateye": 0.5)");
  CAPTURE(camera);
  const TestView view(SceneFolder().load(R"({
    "camera": {"resolution": [14, 10], "fov": 80, "transform": {"position": [0, 0, 3], "look_at": 0},)" +
                                         camera + R"(},
    "integrator": {"max_bounces": 1},
    "primitives": [
      {"type": "sphere", "emission": 9, "transform": {"position": [1.5, 0.7, 0], "scale": 0.2}},
      {"type": "quad", "emission": [2, 5, 8], "transform": {"position": [-1, -0.6, 0], "scale": 0.6, "rotation": [70, 0, 0]}},
      {"type": "cube", "transform": {"position": [-0.6, -0.4, 0.5], "scale": 0.2}},
      {"type": "point", "power": 50, "transform": {"position": [0, 1, 0]}}]})"));
  TraceSettings settings = tracing(false);
  settings.crop = {1, 1, 13, 9};
  const Image hits = traced(view, settings, 1 << 16).emission;
  const Image expected = DELRAY_DISPATCH(expected_emission)(view, settings.crop);
  double total = 0, known = 0, gap = 0;
  for (int y = 0; y < hits.height(); ++y) {
    for (int x = 0; x < hits.width(); ++x) {
      const double grey = (hits.at(0, x, y) + hits.at(1, x, y) + hits.at(2, x, y)) / 3;
      total += grey;
      if (expected.at(0, x, y) == 0) continue;
      known += grey;
      gap += std::abs(expected.at(0, x, y) - grey);
    }
  }
  CHECK(known > 0.9 * total);
  CHECK(gap < 0.03 * total);
}

}  // namespace delray::test
