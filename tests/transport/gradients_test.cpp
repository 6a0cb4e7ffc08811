// Gradients, and the mixed primal, must agree with plain path tracing.

#include <numeric>

#include "shading/materials.h"
#include "transport/traced.h"

namespace delray::test {
namespace {

// Stratified samples have no honest variance of their own, so it comes from independent batches.
constexpr int kBatches = 40, kSpp = 128;
// Student's t with 39 degrees of freedom exceeds this once in 2 million tries, and there are 5000.
constexpr double kLimit = 6;

using Values = std::vector<double>;

// The channel means of all differences, then of all pixels.
Values values_of(const Frame& frame) {
  const auto grey = [](const Image& image, int x, int y) {
    return (double(image.at(0, x, y)) + image.at(1, x, y) + image.at(2, x, y)) / 3;
  };
  const bool shifted = !frame.dx.empty();
  const Image& primal = frame.primal;
  Values differences, pixels;
  for (int y = 0; y < primal.height(); ++y) {
    for (int x = 0; x < primal.width(); ++x) {
      const double own = grey(primal, x, y);
      if (x + 1 < primal.width()) {
        differences.push_back(shifted ? grey(frame.dx, x, y) : grey(primal, x + 1, y) - own);
      }
      if (y + 1 < primal.height()) {
        differences.push_back(shifted ? grey(frame.dy, x, y) : grey(primal, x, y + 1) - own);
      }
      pixels.push_back(shifted ? grey(frame.mixed_primal, x, y) : own);
    }
  }
  differences.insert(differences.end(), pixels.begin(), pixels.end());
  return differences;
}

double t_score(const Values& errors) {
  const auto count = double(errors.size());
  const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / count;
  double squares = 0;
  for (const double error : errors) squares += (error - mean) * (error - mean);
  return mean == 0 ? 0 : std::abs(mean) / std::sqrt(squares / (count - 1) / count);
}

class Agreement {
 public:
  explicit Agreement(const World& world)
      : pilot_(values_of(traced(world, tracing(false, 999), 4 * kSpp))),
        pixels_(size_t(world.scene.camera.width) * world.scene.camera.height) {
    for (int batch = 0; batch < kBatches; ++batch) {
      shifted_.push_back(values_of(traced(world, tracing(true, batch), kSpp)));
      plain_.push_back(values_of(traced(world, tracing(false, 100 + batch), 2 * kSpp)));
    }
  }

  // The worst score among single values and two sums over the picture, which find a bias too faint
  // for any one of them. `gain` plants a bias in the gradients.
  double worst_score(double gain = 1) const {
    const size_t edges = pilot_.size() - pixels_;
    Values contrast(kBatches), brightness(kBatches);
    double worst = 0;
    for (size_t i = 0; i < pilot_.size(); ++i) {
      Values errors(kBatches);
      for (int batch = 0; batch < kBatches; ++batch) {
        errors[batch] = shifted_[batch][i] * (i < edges ? gain : 1) - plain_[batch][i];
        (i < edges ? contrast : brightness)[batch] += errors[batch] * (i < edges ? pilot_[i] : 1);
      }
      worst = std::max(worst, t_score(errors));
    }
    return std::max({worst, t_score(contrast), t_score(brightness)});
  }

 private:
  Values pilot_;
  size_t pixels_;
  std::vector<Values> shifted_, plain_;
};

void check_agreement(Scene scene) {
  const Agreement agreement{World(std::move(scene))};
  CHECK(agreement.worst_score() < kLimit);
  CHECK(agreement.worst_score(1.15) > kLimit);
}

const char* const kGlossy = R"({"type": "rough_plastic", "albedo": 0.5, "roughness": 0.15})";

}  // namespace

TEST_CASE("Gradients are unbiased for each material", "[transport]") {
  std::vector<std::string> materials = spread_materials();
  for (const std::string& material : delta_materials()) materials.push_back(material);
  materials.emplace_back(R"({"type": "dielectric"}, "int_medium": "ink")");
  materials.emplace_back(R"({"type": "rough_dielectric", "roughness": 0.3}, "int_medium": "ink")");
  materials.emplace_back(R"({"type": "forward"}, "int_medium": "ink")");
  materials.emplace_back(R"({"type": "lambert", "bump": {"type": "bitmap", "file": "map.pfm"}})");
  // Roughness on both sides of the threshold for reconnection.
  materials.emplace_back(R"({"type": "rough_conductor", "roughness":
      {"type": "checker", "on_color": 0.02, "off_color": 0.4, "res_u": 5, "res_v": 5}})");
  SceneFolder folder;
  folder.write_pfm("map.pfm", 3, {0, 0.1f, 0.05f, 0.1f, 0, 0.02f, 0, 0.08f, 0.1f});
  for (const std::string& material : materials) {
    CAPTURE(material);
    check_agreement(folder.load(corner_scene(material, std::string(kLamp) + "," + kSky)));
  }
}

TEST_CASE("Gradients are unbiased for each light", "[transport]") {
  SceneFolder folder;
  folder.write_pfm("map.pfm", 4, {1, 0, 3, 1, 6, 1, 0.2f, 2, 0, 0, 1, 4});
  folder.write("lamp.obj", "v -1 2 0\nv 1 2.2 0\nv 0 2 1.5\nv 1.5 1.8 1\nf 1 2 3\nf 2 4 3\n");
  for (const std::string lights : {
           R"({"type": "quad", "emission": "map.pfm", "bsdf": "wall",
               "transform": {"position": [0, 1.5, 0.5], "rotation": [180, 0, 0]}})",
           R"({"type": "quad", "emission": 3, "bsdf": {"type": "forward"},
               "transform": {"position": [0, 1.5, 0.5], "rotation": [180, 0, 0]}},
              {"type": "infinite_sphere", "emission": 1})",
           R"({"type": "disk", "emission": 9, "cone_angle": 50,
               "transform": {"position": [0, 2.5, 0.5], "rotation": [180, 0, 0]}})",
           R"({"type": "sphere", "emission": 9,
               "transform": {"position": [-0.3, 1.9, 1], "scale": 0.4}})",
           R"({"type": "cube", "emission": 9, "transform": {"position": [0, 2.4, 1]}})",
           R"({"type": "mesh", "file": "lamp.obj", "emission": 4})",
           R"({"type": "point", "power": 30, "transform": {"position": [0.5, 2, 1.5]}})",
           R"({"type": "infinite_sphere", "emission": "map.pfm"})",
           R"({"type": "infinite_sphere_cap", "emission": 9, "cap_angle": 15,
               "transform": {"rotation": [30, 0, 0]}})",
       }) {
    CAPTURE(lights);
    check_agreement(folder.load(corner_scene(kGlossy, lights)));
  }
}

TEST_CASE("Gradients are unbiased under each setting", "[transport]") {
  for (const std::vector<std::string>& settings : std::vector<std::vector<std::string>>{
           {"camera.type=thinlens", "camera.aperture_size=0.2", "camera.focus_distance=2"},
           {"camera.type=thinlens", "camera.aperture_size=0.3", "camera.focus_distance=3",
            "camera.cateye=0.1"},
           {"camera.resolution=[35,2]"},
           {"integrator.max_bounces=2"},
           {"integrator.max_bounces=3"},
           {"integrator.min_bounces=2"},
           {"integrator.enable_two_sided_shading=false"},
           {"integrator.enable_consistency_checks=true"},
       }) {
    CAPTURE(settings);
    check_agreement(
        SceneFolder().load(corner_scene(kGlossy, std::string(kLamp) + "," + kSky), settings));
  }
}

}  // namespace delray::test
