// The standard scenes against their published images, where ../shared/scenes has them.

#include <algorithm>

#include "image/image_file.h"
#include "transport/traced.h"

namespace delray::test {
namespace {

constexpr int kGrid = 8;

// The means of an 8x8 grid of blocks. A pixel that a border cuts counts toward both sides.
std::vector<double> block_means(const Image& image) {
  std::vector<double> means(size_t(kGrid) * kGrid);
  const double fraction = 1.0 / (3.0 * image.width() * image.height());
  for (int y = 0; y < image.height() * kGrid; ++y) {
    for (int x = 0; x < image.width() * kGrid; ++x) {
      double& mean = means[y / image.height() * kGrid + x / image.width()];
      for (int channel = 0; channel < 3; ++channel) {
        mean += fraction * image.at(channel, x / kGrid, y / kGrid);
      }
    }
  }
  return means;
}

}  // namespace

TEST_CASE("The standard scenes match their published images", "[published]") {
  const std::filesystem::path folder =
      std::filesystem::path(DELRAY_SOURCE_DIR).parent_path() / "shared" / "scenes";
  if (!std::filesystem::exists(folder)) {
    WARN("There is no " << folder);
    return;
  }
  for (const std::string name :
       {"cornell-box", "veach-mis", "staircase2", "living-room", "kitchen"}) {
    const Image published = read_image(folder / name / "TungstenRender.exr");
    const std::vector<double> expected = block_means(published);
    for (const std::string integrator : {"path", "gradient"}) {
      CAPTURE(name, integrator);
      const Scratch scratch;
      const Outcome outcome = scratch.delray(
          {"render", folder / name / "scene.json", "-o", "out.pfm", "--integrator", integrator,
           "--spp", name == "veach-mis" ? "256" : "64", "--resolution",
           std::to_string(published.width() / 4) + "x" + std::to_string(published.height() / 4)});
      REQUIRE(outcome.status == 0);
      const Image image = read_image(scratch / "out.pfm");
      std::vector<double> errors = block_means(image);
      for (size_t i = 0; i < errors.size(); ++i) {
        errors[i] = std::abs(errors[i] - expected[i]) / std::max(expected[i], 1e-6);
      }
      std::sort(errors.begin(), errors.end());
      CHECK(std::abs(mean_of(image) / mean_of(published) - 1) < 0.015);
      CHECK(errors[errors.size() / 2] < 0.02);
      // With these samples, Tungsten's own worst block is about 6% off.
      CHECK(errors.back() < 0.08);
    }
  }
}

}  // namespace delray::test
