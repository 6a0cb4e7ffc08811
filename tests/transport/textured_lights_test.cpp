// Lights are sampled where their textures are bright.

#include "transport/studio.h"

namespace delray::test {
namespace {

// Dark but for a few texels.
void write_spots(const SceneFolder& folder) {
  constexpr int kSide = 32;
  std::vector<float> texels(size_t(kSide) * kSide);
  for (const auto& [x, y] : {std::pair{7, 15}, {9, 17}, {6, 18}, {25, 6}, {20, 27}}) {
    texels[y * kSide + x] = float(100 + 10 * x);
  }
  folder.write_pfm("spots.pfm", kSide, texels);
}

// What a white floor at the origin would show, by looking up from there. No light is sampled.
double seen_from_floor(Studio& studio, const std::string& light) {
  const Framing framing{.eye = {}, .target = {0, 1, 0}, .width = 1.2, .resolution = 96};
  const Image emission = studio.frame({light}, framing).emission;
  const double step = framing.width / framing.resolution;
  double sum = 0;
  for (int y = 0; y < framing.resolution; ++y) {
    for (int x = 0; x < framing.resolution; ++x) {
      const double distance2 = 1 + std::pow((x + 0.5) * step - framing.width / 2, 2) +
                               std::pow((y + 0.5) * step - framing.width / 2, 2);
      sum += emission.at(0, x, y) * std::pow(step / distance2, 2) / std::numbers::pi;
    }
  }
  return sum;
}

double relative_mse(const Image& image, double truth) {
  double sum = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) sum += std::pow(image.at(0, x, y) / truth - 1, 2);
  }
  return sum / (image.width() * image.height());
}

}  // namespace

TEST_CASE("A light with a texture is sampled by it", "[transport]") {
  Studio studio(kTurned);
  write_spots(studio);
  // No two of its triangles make a parallelogram.
  studio.write("fan.obj",
               "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nv 0.2 0.3 0.1\n"
               "vt 0 0\nvt 0 1\nvt 1 1\nvt 1 0\nvt 0.6 0.55\n"
               "f 1/1 2/2 5/5\nf 2/2 3/3 5/5\nf 3/3 4/4 5/5\nf 4/4 1/1 5/5\n");
  const Vec3d above{0, 2.5, 0};
  for (const std::string keys :
       {"", R"(, "interpolate": false)", R"(, "uv_scale": [2, -1], "uv_offset": [0.5, 0.1])"}) {
    const std::string spots = lamp(R"({"type": "bitmap", "file": "spots.pfm")" + keys + "}");
    for (const std::string& light :
         {studio.shape("quad", spots, above, face_down(2)),
          studio.shape("disk", spots, above, face_down(1)), studio.shape("sphere", spots, above),
          studio.shape("fan.obj", spots, above, face_down(1))}) {
      CAPTURE(light);
      const double truth = seen_from_floor(studio, light);
      TestView view(studio.scene({light, studio.shape("quad", matte("1"))},
                                 {.eye = {0, 1, 0}, .width = 0.002, .resolution = 16}));
      const Image image = traced(view, tracing(false), 32).primal;
      CHECK(mean_of(image) == Approx(truth).epsilon(0.03));
      CHECK(relative_mse(image, truth) < 0.03);
      const_cast<World&>(view.world).lights.cell_cdfs.clear();
      CHECK(relative_mse(traced(view, tracing(false), 32).primal, truth) >
            20 * relative_mse(image, truth));
    }
  }
}

}  // namespace delray::test
